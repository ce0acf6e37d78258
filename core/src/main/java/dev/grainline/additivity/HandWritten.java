package dev.grainline.additivity;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Warns where hand-written SQL sums or averages a measure that does not add. It reads tokens, not a
 * grammar, and says nothing of what it cannot follow.
 */
public final class HandWritten {
  private static final Set<String> CLAUSES =
      Set.of(
          "select from where group having qualify window order limit union except intersect"
              .split(" "));

  private final Text text;
  private final Tokens code;
  private final Map<String, Profile> inputs;

  private HandWritten(Text text, Map<String, Profile> inputs) {
    this.text = text;
    this.code = Tokens.of(text.value());
    this.inputs = inputs;
  }

  /** Checks SQL, given the profile of each model in it by its tag, such as {@code ref.orders}. */
  public static void warn(SqlSource sql, Map<String, Profile> inputs, Diagnostics diagnostics) {
    boolean hasBarriers =
        inputs.values().stream()
            .flatMap(each -> Stream.concat(each.columns.values().stream(), Stream.of(each.other)))
            .anyMatch(quantity -> !quantity.barriers().isEmpty());
    if (hasBarriers) {
      HandWritten reader = new HandWritten(sql.text(), inputs);
      for (int i = 0; i < reader.code.size(); i++) {
        if (Set.of("sum", "avg").contains(reader.code.text(i))
            && reader.code.text(i + 1).equals("(")) {
          reader.judge(i).ifPresent(diagnostics::add);
        }
      }
    }
  }

  private Optional<Diagnostic> judge(int call) {
    int closer = code.closer(call + 1);
    Map<String, Tokens> clauses = clauses(call);
    if (closer == code.size() || !clauses.containsKey("from")) {
      return Optional.empty();
    }
    Tokens from = requireNonNull(clauses.get("from"));
    Tokens argument = code.slice(call + 2, closer);
    boolean isAverage = code.text(call).equals("avg");
    Set<String> kept = kept(clauses, closer + 1);
    return new Arithmetic(name -> quantity(name, from))
        .of(argument).stream()
            .flatMap(quantity -> quantity.barriers().stream())
            // The average of a daily number over days is what is usually meant.
            .filter(barrier -> barrier.stops(kept) && !(isAverage && barrier.isOfTime()))
            .findFirst()
            .map(
                barrier -> {
                  int start = code.all().get(call).offset();
                  String written =
                      text.value().substring(start, code.all().get(closer).offset() + 1);
                  String label = written.substring(written.indexOf('(') + 1, written.length() - 1);
                  return Diagnostic.warning(
                      text.locate(start, written.lines().findFirst().orElse("").length()),
                      "this %s takes %s, which does not add up%s"
                          .formatted(
                              code.text(call),
                              label.strip().replaceAll("\\s+", " "),
                              Refusals.fault(barrier, Stay.NEVER)),
                      "merge it in a rollup with {agg: combine}, or compute it from the rows that it was made of");
                });
  }

  /** The clauses of the SELECT that a token is in, by their first words. */
  private Map<String, Tokens> clauses(int index) {
    int start = index;
    for (int depth = 0; start > 0 && !(depth == 0 && code.text(start).equals("select")); start--) {
      depth = Math.max(0, depth - code.nesting(start));
    }
    Map<String, Tokens> clauses = new HashMap<>();
    String clause = code.text(start);
    int begun = start;
    for (int i = start + 1; ; i = code.closer(i) + 1) {
      boolean isEnd = i >= code.size() || code.nesting(i) < 0 || code.text(i).equals("select");
      if (isEnd || (CLAUSES.contains(code.text(i)) && !code.text(i - 1).equals("distinct"))) {
        clauses.putIfAbsent(clause, code.slice(begun + 1, i));
        clause = code.text(i);
        begun = i;
      }
      if (isEnd) {
        return clauses;
      }
    }
  }

  /** The columns that have one value among the rows that are aggregated together. */
  private Set<String> kept(Map<String, Tokens> clauses, int afterCall) {
    Set<String> kept = new TreeSet<>();
    Optional.ofNullable(clauses.get("where")).ifPresent(where -> kept.addAll(where.pinned()));
    if (code.text(afterCall).equals("filter")) {
      kept.addAll(code.slice(afterCall + 3, code.closer(afterCall + 1)).pinned());
    }
    Tokens groups = clauses.get("group");
    List<Tokens> items = new ArrayList<>();
    if (code.text(afterCall).equals("over")) {
      Tokens window = code.slice(afterCall + 2, code.closer(afterCall + 1));
      items.addAll(window.split(Set.of("order")).get(0).from(2).split(Set.of(",")));
    } else if (groups != null) {
      // Whatever is selected bare is grouped by, be it by name, by number or by ALL.
      items.addAll(groups.from(1).split(Set.of(",")));
      items.addAll(clauses.getOrDefault("select", groups).split(Set.of(",")));
    }
    items.forEach(item -> item.split(Set.of("as")).get(0).column().ifPresent(kept::add));
    return kept;
  }

  private Quantity quantity(Tokens name, Tokens from) {
    String column = name.column().orElseThrow();
    Optional<String> qualifier = name.size() > 1 ? name.name(0) : Optional.empty();
    Map<String, Profile> direct = relations(from, true);
    if (qualifier.filter(direct::containsKey).isPresent()) {
      return requireNonNull(direct.get(qualifier.orElseThrow())).quantity(column);
    }
    boolean readsOneInput =
        direct.size() == 1 && from.outer(Set.of(",", "join")).isEmpty() && qualifier.isEmpty();
    if (readsOneInput) {
      return direct.values().iterator().next().quantity(column);
    }
    // Through a subquery or a WITH, a column is taken to be the input's unless one is named so.
    boolean isRedefined =
        IntStream.range(1, code.size())
            .anyMatch(
                i -> code.text(i - 1).equals("as") && code.name(i).equals(Optional.of(column)));
    List<Quantity> candidates =
        (direct.isEmpty() && !isRedefined ? relations(code, false) : direct)
            .values().stream()
                .filter(profile -> qualifier.isEmpty() || direct.isEmpty())
                .filter(profile -> profile.columns.containsKey(column))
                .map(profile -> profile.quantity(column))
                .distinct()
                .toList();
    if (candidates.size() != 1) {
      return Quantity.PLAIN;
    }
    // A filter on the way may have left one value of a dimension.
    return candidates.get(0).pinned(direct.isEmpty() ? filtered() : Set.of());
  }

  private Set<String> filtered() {
    Set<String> pinned = new TreeSet<>();
    for (int i = 0; i < code.size(); i++) {
      if (code.text(i).equals("where")) {
        Optional.ofNullable(clauses(i).get("where"))
            .ifPresent(where -> pinned.addAll(where.pinned()));
      }
    }
    return pinned;
  }

  /** The inputs that some SQL names, by their aliases, or else by their tags. */
  private Map<String, Profile> relations(Tokens sql, boolean outerOnly) {
    Map<String, Profile> found = new HashMap<>();
    for (int i = 0; i < sql.size(); i = outerOnly ? sql.closer(i) + 1 : i + 1) {
      if (sql.text(i).equals("{") && sql.text(i + 1).equals("{")) {
        StringBuilder tag = new StringBuilder();
        int end = i + 2;
        for (; end < sql.size() && !sql.text(end).equals("}"); end++) {
          tag.append(sql.all().get(end).text());
        }
        Profile profile = inputs.get(tag.toString());
        int alias = end + (sql.text(end + 2).equals("as") ? 3 : 2);
        if (profile != null) {
          found.put(sql.name(alias).filter(unused -> outerOnly).orElse(tag.toString()), profile);
        }
      }
    }
    return found;
  }
}
