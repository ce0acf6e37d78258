package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for each piece of a template, the stretch of dbt's compiled SQL that it gave. White space
 * and case do not count. Of all the ways, it takes that which leaves the least text unexplained.
 */
final class Alignment {
  private static final int AVOIDABLE = 10;
  private static final int UNBALANCED = 1000;

  /** What may explain a stretch. */
  sealed interface Step {}

  /**
   * A template that gives known SQL. If {@code piece} is no plain SQL, it may be frozen instead.
   */
  record Known(Piece piece, String template, String sql, String origins) implements Step {}

  /** A piece that gives any SQL. */
  record Unknown(Piece piece, String origins) implements Step {}

  /** One of several sequences. */
  record Choice(List<List<Step>> ways) implements Step {}

  /** Text of the template that gives no SQL, such as the opening of a section. */
  record Mark(String template, Optional<Piece> frozen) implements Step {}

  /** Begins a stretch that is left out. */
  record Dropping() implements Step {}

  /** Ends it, and puts a template with its SQL in its place; none if there is no equivalent. */
  record Replacing(Optional<Known> by) implements Step {}

  /** A step with its stretch, as offsets in the compiled SQL, without the white space around. */
  record Placed(Step step, int from, int to) {}

  private record Way(int cost, @Nullable Way before, @Nullable Step step, int from, int to) {}

  private final String compiled;
  private final String squeezed;
  private final int[] offsets;

  /** At each place, twice the number of open parentheses, and one more inside a string. */
  private final int[] nesting;

  Alignment(String compiled, Grammar grammar) {
    this.compiled = compiled;
    this.squeezed = squeeze(compiled);
    this.offsets =
        IntStream.rangeClosed(0, compiled.length())
            .filter(at -> at == compiled.length() || !Character.isWhitespace(compiled.charAt(at)))
            .toArray();
    int[] steps = new int[compiled.length() + 2];
    for (Token token : Lexer.tokens(compiled, grammar)) {
      if (token.kind() == Token.Kind.STRING) {
        steps[token.from() + 1]++;
        steps[token.to()]--;
      } else if (token.is("(") || token.is(")")) {
        steps[token.to()] += token.is("(") ? 2 : -2;
      }
    }
    Arrays.parallelPrefix(steps, Integer::sum);
    this.nesting = Arrays.stream(offsets).map(at -> steps[at]).toArray();
  }

  /** The steps that explain all of the SQL, if any do. */
  Optional<List<Placed>> of(List<Step> steps) {
    Way way = advance(Map.of(0, new Way(0, null, null, 0, 0)), steps).get(squeezed.length());
    if (way == null) {
      return Optional.empty();
    }
    Deque<Placed> placed = new ArrayDeque<>();
    for (; way != null && way.step() != null; way = way.before()) {
      placed.push(
          new Placed(
              way.step(),
              offsets[way.from()],
              way.to() == way.from() ? offsets[way.from()] : offsets[way.to() - 1] + 1));
    }
    return Optional.of(List.copyOf(placed));
  }

  /** The white space of the compiled SQL that ends at an offset. */
  String spaceBefore(int offset) {
    int from = offset;
    while (from > 0 && Character.isWhitespace(compiled.charAt(from - 1))) {
      from--;
    }
    return compiled.substring(from, offset);
  }

  /** The cheapest way to each place, after these steps. */
  private Map<Integer, Way> advance(Map<Integer, Way> start, List<Step> steps) {
    Map<Integer, Way> ways = start;
    for (Step step : steps) {
      Map<Integer, Way> next = new HashMap<>();
      if (step instanceof Choice choice) {
        for (List<Step> each : choice.ways()) {
          advance(ways, each).values().forEach(way -> offer(next, way));
        }
      } else if (step instanceof Unknown) {
        anything(ways, step, 1, next);
      } else {
        String sql = step instanceof Known known ? squeeze(known.sql()) : "";
        ways.forEach(
            (at, way) -> {
              if (squeezed.startsWith(sql, at)) {
                offer(next, new Way(way.cost(), way, step, at, at + sql.length()));
              }
            });
        if (step instanceof Known known
            && (known.piece() instanceof Piece.Print
                || known.piece() instanceof Piece.If
                || known.piece() instanceof Piece.For)) {
          anything(ways, new Unknown(known.piece(), known.origins()), AVOIDABLE, next);
        }
      }
      ways = next;
    }
    return ways;
  }

  /** A stretch costs its length, and much more if it leaves a parenthesis or a string open. */
  private void anything(Map<Integer, Way> ways, Step step, int price, Map<Integer, Way> next) {
    Map<Integer, Way> bestByNesting = new HashMap<>();
    Way best = null;
    for (int at = 0; at <= squeezed.length(); at++) {
      Way here = ways.get(at);
      if (here != null) {
        bestByNesting.merge(nesting[at], here, Alignment::cheaperStart);
        best = best == null ? here : cheaperStart(best, here);
      }
      Way balanced = bestByNesting.get(nesting[at]);
      if (balanced != null) {
        offer(
            next,
            new Way(
                balanced.cost() + price + at - balanced.to(), balanced, step, balanced.to(), at));
      }
      if (best != null) {
        offer(
            next,
            new Way(best.cost() + price + UNBALANCED + at - best.to(), best, step, best.to(), at));
      }
    }
  }

  private static Way cheaperStart(Way earlier, Way later) {
    return later.cost() - later.to() <= earlier.cost() - earlier.to() ? later : earlier;
  }

  private static void offer(Map<Integer, Way> ways, Way way) {
    ways.merge(way.to(), way, (first, second) -> second.cost() < first.cost() ? second : first);
  }

  private static String squeeze(String sql) {
    StringBuilder squeezed = new StringBuilder();
    sql.chars()
        .filter(c -> !Character.isWhitespace((char) c))
        .forEach(c -> squeezed.append(Character.toLowerCase((char) c)));
    return squeezed.toString();
  }
}
