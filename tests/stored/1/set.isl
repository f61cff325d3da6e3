# flatacc isl, version 1
# post*: exact (accelerate: the set closes after accelerating 1 loop)

# post*
# v1 stands for "in|side"
{
  open[outside, v1, n] :
        outside + v1 = n
    and v1 mod 2 = 0
    and outside >= 0
    and v1 >= 0
    and n >= 0;
  closed[outside, v1, n] :
        outside + v1 = n
    and v1 mod 2 = 0
    and outside >= 0
    and v1 >= 0
    and n >= 0
}
