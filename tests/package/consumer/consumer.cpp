#include <flatacc/flatacc.hpp>
#include <iostream>

int main() {
  namespace api = flatacc::api;
  const api::System system = api::System::parse(R"(
    counters idle, busy;
    parameters n;
    init: idle = n;
    transition start: do idle -= 1, busy += 1;
  )");

  api::Query query;
  query.post_star = true;
  query.never = {"busy > n"};
  api::Limits limits;
  limits.seconds = 10;

  const api::Answer answer = api::analyse(system, query, limits);
  std::cout << answer.post_star->formula() << '\n';  // idle + busy = n
  return answer.properties[0].verdict == api::Verdict::Holds ? 0 : 1;
}
