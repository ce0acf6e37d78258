package dev.grainline.additivity;

import dev.grainline.config.SqlSource;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.internal.Internal;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trees;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import dev.grainline.template.internal.TaggedSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Warns where hand-written SQL sums or averages a measure that does not add. It says nothing of
 * what it cannot follow.
 */
public final class HandWritten {
  private final TaggedSql text;
  private final List<Syntax> nodes;
  private final Map<String, Profile> inputs;
  private final Diagnostics diagnostics;

  private HandWritten(TaggedSql text, Map<String, Profile> inputs, Diagnostics diagnostics) {
    this.text = text;
    this.nodes = Trees.all(Parser.query(text.sql(), Term.GRAMMAR).tree());
    this.inputs = inputs;
    this.diagnostics = diagnostics;
  }

  /** Checks SQL, given the profile of each model in it by its tag, such as {@code ref.orders}. */
  public static void warn(SqlSource sql, Map<String, Profile> inputs, Diagnostics diagnostics) {
    Templates plain = new Templates(Map.of(), Map.of(), "", List.of());
    warn(sql, plain.compile(sql, new Diagnostics()), inputs, diagnostics);
  }

  /** The same, for SQL whose vars and macros are expanded. */
  @Internal
  public static void warn(
      SqlSource sql, Template expanded, Map<String, Profile> inputs, Diagnostics diagnostics) {
    boolean hasBarriers =
        inputs.values().stream()
            .flatMap(each -> Stream.concat(each.columns.values().stream(), Stream.of(each.other)))
            .anyMatch(quantity -> !quantity.barriers().isEmpty());
    if (hasBarriers) {
      TextFile file = sql.text().file();
      TaggedSql text =
          new TaggedSql(expanded, path -> Optional.of(file).filter(own -> own.path().equals(path)));
      HandWritten reader = new HandWritten(text, inputs, diagnostics);
      reader.visit(reader.nodes.get(0), Optional.empty());
    }
  }

  private void visit(Syntax node, Optional<Query.Select> around) {
    Syntax body = node instanceof Query.Ordered ordered ? ordered.body() : node;
    Optional<Query.Select> select = body instanceof Query.Select own ? Optional.of(own) : around;
    if (node instanceof Expr.Call call
        && Set.of("sum", "avg").contains(Arithmetic.name(call))
        && call.arguments().size() == 1
        && !call.isDistinct()) {
      select.flatMap(own -> judge(call, own)).ifPresent(diagnostics::add);
    }
    Trees.children(node).forEach(child -> visit(child, select));
  }

  private Optional<Diagnostic> judge(Expr.Call call, Query.Select select) {
    From from = select.from();
    if (from == null) {
      return Optional.empty();
    }
    String function = Arithmetic.name(call);
    Expr argument = call.arguments().get(0);
    Set<String> kept = kept(call, select);
    Range inside = argument.range();
    return new Arithmetic(name -> quantity(name, from))
        .of(new Term(argument)).stream()
            .flatMap(quantity -> quantity.barriers().stream())
            // The average of a daily number over days is what is usually meant.
            .filter(
                barrier -> barrier.stops(kept) && !(function.equals("avg") && barrier.isOfTime()))
            .findFirst()
            .map(
                barrier ->
                    Diagnostic.warning(
                        text.locate(call.range()),
                        "this %s takes %s, which does not add up%s"
                            .formatted(
                                function,
                                text.sql()
                                    .substring(inside.from(), inside.to())
                                    .replaceAll("\\s+", " "),
                                Refusals.fault(barrier, Stay.NEVER)),
                        "merge it in a rollup with {agg: combine}, or compute it from the rows that it was made of"));
  }

  /** The columns that have one value among the rows that are aggregated together. */
  private static Set<String> kept(Expr.Call call, Query.Select select) {
    Set<String> kept = new TreeSet<>(pinned(select.where()));
    kept.addAll(pinned(call.filter()));
    Syntax.Window window = call.over();
    Query.GroupBy groups = select.groupBy();
    List<Expr> items = new ArrayList<>();
    if (window != null) {
      items.addAll(window.partition());
    } else if (groups != null) {
      // Whatever is selected bare is grouped by, be it by name, by number or by ALL.
      items.addAll(groups.elements());
      select.items().forEach(item -> items.add(item.value()));
    }
    items.forEach(item -> new Term(item).column().ifPresent(kept::add));
    return kept;
  }

  private static Set<String> pinned(@Nullable Expr condition) {
    return condition == null ? Set.of() : new Term(condition).pinned();
  }

  private Quantity quantity(Term name, From from) {
    String column = name.column().orElseThrow();
    Optional<String> qualifier = name.qualifier();
    Map<String, Profile> direct = new HashMap<>();
    addDirect(from, direct);
    Optional<Profile> named = qualifier.map(direct::get);
    if (named.isPresent()) {
      return named.get().quantity(column);
    }
    if (direct.size() == 1 && !(from instanceof From.Join) && qualifier.isEmpty()) {
      return direct.values().iterator().next().quantity(column);
    }
    // Through a subquery or a WITH, a column is taken to be the input's unless one is named so.
    boolean isRedefined =
        nodes.stream()
            .anyMatch(
                node ->
                    node instanceof Syntax.Item item
                        && item.aliases().stream()
                            .anyMatch(alias -> alias.text().equalsIgnoreCase(column)));
    List<Quantity> candidates =
        (direct.isEmpty() && !isRedefined
                ? nodes.stream().flatMap(node -> input(node).stream())
                : direct.values().stream())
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
    for (Syntax node : nodes) {
      if (node instanceof Query.Select select) {
        pinned.addAll(pinned(select.where()));
      }
    }
    return pinned;
  }

  /** Adds the inputs that a FROM names outside its subqueries, by what qualifies their columns. */
  private void addDirect(Syntax from, Map<String, Profile> direct) {
    if (from instanceof From.Aliased aliased && aliased.input() instanceof From.Table table) {
      Name alias =
          Objects.requireNonNullElse(aliased.alias(), table.name().get(table.name().size() - 1));
      input(table).ifPresent(profile -> direct.put(ColumnSets.of(alias.text()), profile));
    } else if (from instanceof From.Table table) {
      input(table)
          .ifPresent(
              profile ->
                  direct.put(
                      ColumnSets.of(table.name().get(table.name().size() - 1).text()), profile));
    } else {
      Trees.children(from).stream()
          .filter(From.class::isInstance)
          .forEach(child -> addDirect(child, direct));
    }
  }

  private Optional<Profile> input(Syntax node) {
    return node instanceof From.Table table && table.isTag()
        ? Optional.ofNullable(
            inputs.get(table.name().stream().map(Name::text).collect(Collectors.joining("."))))
        : Optional.empty();
  }
}
