package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Parses and binds SQL in which a template's holes are tags, as {@link Parser} describes. It never
 * throws, and reports a problem only where the engine is sure to refuse the query.
 */
public final class Binder {
  private Binder() {}

  /** A relation whose columns a lone expression may name, and the name that may qualify them. */
  public record Input(String alias, Relation relation) {}

  public static Bound query(String sql, Grammar grammar, Catalog catalog) {
    return query(sql, grammar, catalog, false);
  }

  /** Binds a query of which only the names and types of the output may be relied on. */
  public static Bound shape(String sql, Grammar grammar, Catalog catalog) {
    return query(sql, grammar, catalog, true);
  }

  private static Bound query(String sql, Grammar grammar, Catalog catalog, boolean isForShape) {
    Parsed<Query> parsed = Parser.query(sql, grammar);
    Binding binding = new Binding(grammar, catalog, parsed);

    binding.types.isForShape = isForShape;
    return finish(
        () -> Parser.query(sql, grammar),
        binding,
        () -> new QueryBinder(binding).bind(parsed.tree(), null));
  }

  /**
   * Binds an expression as the one item of a SELECT from the cross join of some inputs. If it has
   * an aggregate, the columns outside that are the keys.
   */
  public static Bound expression(String sql, Grammar grammar, Catalog catalog, List<Input> inputs) {
    Parsed<Expr> parsed = Parser.expression(sql, grammar);
    Binding binding = new Binding(grammar, new WithInputs(catalog, inputs), parsed);
    From from = null;
    for (int i = 0; i < inputs.size(); i++) {
      // Each has a range of its own, outside the text.
      Range range = new Range(-1 - i, -1 - i);
      From table = new From.Table(List.of(new Name("#" + i, true, range)), true, "", range);
      From input =
          new From.Aliased(table, new Name(inputs.get(i).alias(), true, range), List.of(), range);
      from =
          from == null
              ? input
              : new From.Join(
                  From.JoinKind.CROSS, false, false, from, input, null, List.of(), range);
    }
    Range whole = new Range(0, sql.length());
    List<Syntax.Item> items = List.of(new Syntax.Item(parsed.tree(), List.of(), whole));
    Query.Select select =
        new Query.Select(false, List.of(), items, from, null, null, null, List.of(), null, whole);
    Bound bound =
        finish(
            () -> Parser.expression(sql, grammar),
            binding,
            () ->
                new SelectBinder(binding, new QueryBinder(binding), select)
                    .bind(List.of(), null, whole, true));
    binding.reads.removeIf(read -> read.range().from() < 0);
    if (!bound.isUnderstood()) {
      inputs.forEach(input -> binding.wholeInputs.add(input.relation().name()));
    }
    return bound;
  }

  private record WithInputs(Catalog others, List<Input> inputs) implements Catalog {
    @Override
    public Relation relation(String name, boolean isTag) {
      return isTag && name.startsWith("#")
          ? inputs.get(Integer.parseInt(name.substring(1))).relation()
          : others.relation(name, isTag);
    }

    @Override
    public List<String> otherNames(String tag) {
      return others.otherNames(tag);
    }

    @Override
    public Optional<SqlType> parameter(String tag) {
      return others.parameter(tag);
    }
  }

  private static Bound finish(Supplier<Parsed<?>> parser, Binding binding, Supplier<Table> bind) {
    try {
      Table table = bind.get();
      if (binding.obstacle() == null) {
        binding.wholeInputs.addAll(table.shapedBy());
        Provenance provenance = new Provenance(binding);
        Rel root = table.rel();
        return new Bound(
            parser,
            binding,
            Optional.of(
                new Bound.Tree(
                    root, reached(root, binding), provenance, output(root, binding, provenance))));
      }
    } catch (Binding.TooLarge large) {
      binding.giveUp(Objects.requireNonNull(large.getMessage()), Range.NONE);
    }
    return new Bound(parser, binding, Optional.empty());
  }

  private static List<Output> output(Rel root, Binding binding, Provenance provenance) {
    List<Output> output = new ArrayList<>();
    boolean isNumbered = binding.grammar == Grammar.TRINO && root.isComplete();
    for (Slot slot : root.columns()) {
      String name = slot.name() == null && isNumbered ? "_col" + output.size() : slot.name();
      Set<InputColumn> origins = provenance.of(slot.ref());
      binding.spend(origins.size() / 8);
      output.add(
          new Output(
              Optional.ofNullable(name),
              Optional.ofNullable(slot.type()),
              origins,
              Optional.ofNullable(provenance.copyOf(slot.ref())),
              slot));
    }
    return List.copyOf(output);
  }

  private static List<Rel> reached(Rel root, Binding binding) {
    boolean[] isReached = new boolean[binding.nodes.size()];
    boolean[] isSeen = new boolean[binding.slots.size()];
    isReached[root.id()] = true;
    List<Rel> reached = new ArrayList<>();
    for (int id = root.id(); id >= 0; id--) {
      Rel node = binding.nodes.get(id);
      if (!isReached[id]) {
        continue;
      }
      reached.add(node);
      for (Rel input : node.inputs()) {
        isReached[input.id()] = true;
      }
      for (Scalar decider : node.deciders()) {
        markSubqueries(decider, isReached);
      }
      for (Slot slot : node.columns()) {
        if (!isSeen[slot.id()]) {
          isSeen[slot.id()] = true;
          markSubqueries(slot.value(), isReached);
        }
      }
    }
    Collections.reverse(reached);
    return List.copyOf(reached);
  }

  private static void markSubqueries(Scalar value, boolean[] isReached) {
    if (value instanceof Scalar.Subquery subquery) {
      isReached[subquery.query().id()] = true;
    }
    for (Scalar child : Scalars.children(value)) {
      markSubqueries(child, isReached);
    }
  }
}
