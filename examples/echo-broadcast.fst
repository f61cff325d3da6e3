// A threshold automaton in FAST's format: n processes spread one announcement, and up to t of them may lie.
// The f liars are not counted in any state. They only add to what a process may believe that it has heard.
model echo_broadcast {
  var n, t, f, unaware, informed, echoed, convinced, echoes;
  states running;

  transition announce := {
    from := running;
    to := running;
    guard := informed >= 1;
    action := informed' = informed - 1, echoed' = echoed + 1, echoes' = echoes + 1;
  };
  // More than t echoes cannot all be lies.
  transition join := {
    from := running;
    to := running;
    guard := unaware >= 1 && echoes + f > t;
    action := unaware' = unaware - 1, echoed' = echoed + 1, echoes' = echoes + 1;
  };
  transition accept := {
    from := running;
    to := running;
    guard := echoed >= 1 && echoes + f > 2t;
    action := echoed' = echoed - 1, convinced' = convinced + 1;
  };
}

strategy forgery {
  Transitions all := {announce, join, accept};
  // Nobody has made the announcement.
  Region silence := {n > 3t && unaware = n - f && informed = 0 && echoed = 0 && convinced = 0 && echoes = 0};
  Region init := silence && {f <= t};
  Region bad := {convinced >= 1};

  if (isEmpty(post*(init, all) && bad))
    then print("t liars cannot forge it");
    else print("t liars can forge it");
  endif

  Region forged := post*(silence && {t = 100 && f = t + 1}, all) && bad;
  if (isEmpty(forged))
    then print("nor can t + 1");
    else print("t + 1 liars can");
  endif
}
