; flatacc smt2, version 1
; post*: exact (accelerate: the set closes after accelerating 1 loop)
(set-logic ALL)
; v1 stands for "in|side"
(declare-const outside Int)
(declare-const v1 Int)
(declare-const n Int)
; location 0 is open
; location 1 is closed
(declare-const $location Int)
(define-fun $post_star_0 () Bool
  (and (>= outside 0) (>= v1 0) (>= n 0) (= (+ outside v1) n) (= (+ v1 (* (- 2) (div v1 2))) 0)))
(define-fun $post_star_1 () Bool
  (and (>= outside 0) (>= v1 0) (>= n 0) (= (+ outside v1) n) (= (+ v1 (* (- 2) (div v1 2))) 0)))
(define-fun $post_star () Bool
  (or (and (= $location 0) $post_star_0) (and (= $location 1) $post_star_1)))
