package io.roundhouse.internal.schedules.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The expressions of one simulation, each stored once however many ranks evaluate it. */
final class Terms {
  private record Operands(Term left, Term right) {}

  /** The ranks in an expression, and whether they appear in rising order. */
  record Contributors(BitSet ranks, boolean inRankOrder) {}

  private final Map<Operands, Term> reductions = new HashMap<>();
  private final Map<Term, Contributors> contributors = new HashMap<>();

  /** Reduces two runs of pieces of the same length, unit by unit. */
  List<Piece> reduce(List<Piece> lefts, List<Piece> rights) {
    var result = new ArrayList<Piece>(lefts.size());
    int leftIndex = 0;
    int rightIndex = 0;
    long position = 0;
    while (leftIndex < lefts.size()) {
      Piece left = lefts.get(leftIndex);
      Piece right = rights.get(rightIndex);
      long unit = left.unitAt(position);
      if (unit != right.unitAt(position)) {
        throw new InvalidScheduleException(
            "reduces unit %d of the data with unit %d".formatted(unit, right.unitAt(position)));
      }
      long end = Math.min(left.end(), right.end());
      result.add(new Piece(position, end, reduction(left.term(), right.term()), unit));
      leftIndex += left.end() == end ? 1 : 0;
      rightIndex += right.end() == end ? 1 : 0;
      position = end;
    }
    return result;
  }

  Contributors contributors(Term term) {
    return contributors.computeIfAbsent(term, Terms::walk);
  }

  private Term reduction(Term left, Term right) {
    return reductions.computeIfAbsent(
        new Operands(left, right), _ -> new Term.Reduction(left, right));
  }

  private static Contributors walk(Term root) {
    var ranks = new BitSet();
    boolean inRankOrder = true;
    var pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      switch (pending.pop()) {
        case Term.Reduction reduction -> {
          pending.push(reduction.right);
          pending.push(reduction.left);
        }
        case Term.Data(int rank) -> {
          if (ranks.get(rank)) {
            throw new InvalidScheduleException("holds the data of rank " + rank + " twice");
          }
          inRankOrder &= rank >= ranks.length();
          ranks.set(rank);
        }
      }
    }
    return new Contributors(ranks, inRankOrder);
  }
}
