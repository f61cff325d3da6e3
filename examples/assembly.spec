# A Petri net in mist's format: one robot builds carts, each from a frame and two wheels.
vars
  frames wheels robot mounting carts

rules
  frames >= 1, robot >= 1 -> frames' = frames - 1, robot' = robot - 1, mounting' = mounting + 1;
  mounting >= 1, wheels >= 2 ->
    mounting' = mounting - 1, wheels' = wheels - 2, robot' = robot + 1, carts' = carts + 1;
  # Wheels come in boxes of four.
  true -> wheels' = wheels + 4;

init
  frames >= 1, wheels = 0, robot = 1, mounting = 0, carts = 0

target
  mounting >= 2
