package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds one join: its condition, and the columns that USING or NATURAL merge. */
final class Joins {
  private final Binding binding;
  private final ExpressionBinder expressions;
  private final From.Join join;
  private final Joined left;
  private final Joined right;
  private final boolean keepsRight;

  Joins(Binding binding, QueryBinder queries, From.Join join, Joined left, Joined right) {
    this.binding = binding;
    this.expressions = new ExpressionBinder(binding, queries, List.of());
    this.join = join;
    this.left = left;
    this.right = right;
    this.keepsRight = join.kind() != From.JoinKind.SEMI && join.kind() != From.JoinKind.ANTI;
  }

  Joined bind(boolean isLateral, @Nullable Scope outer) {
    List<Source> sources = new ArrayList<>(left.sources());
    sources.addAll(right.sources());
    Entries both = new Entries(left.columns().all());
    both.addAll(right.columns().all());
    binding.spend(both.all().size() / 8);
    List<Scalar> conditions = new ArrayList<>();
    if (join.on() != null) {
      conditions.add(
          expressions.bind(
              join.on(), new Scope(Scope.Kind.COLUMNS, both, sources, binding.depth, outer)));
      if (expressions.hasAggregates || expressions.hasWindows || expressions.hasRowMakers) {
        binding.giveUp("a join's condition has an aggregate or a window", join.on().range());
      }
    }
    Entries merged = new Entries();
    List<Name> names = join.isNatural() ? shared() : join.using();
    for (Name name : names) {
      Scalar mine = side(left, name);
      String spelling = expressions.resolver.spelling();
      Scalar theirs = side(right, name);
      boolean isInequality = join.isAsOf() && conditions.size() == names.size() - 1;
      conditions.add(Scalars.operator(isInequality ? ">=" : "=", List.of(mine, theirs)));
      String kept = name.text().equalsIgnoreCase(spelling) ? spelling : binding.spell(name);
      if (!merged.named(name.text()).isEmpty()) {
        binding.giveUp("USING names a column twice", name.range());
      }
      merged.add(new Entry(kept, merge(mine, theirs), relationOf(name), null, false, name.range()));
    }
    binding.merged.addAll(merged.all());
    List<Slot> slots = new ArrayList<>(left.rel().columns());
    slots.addAll(keepsRight ? right.rel().columns() : List.of());
    Op op =
        new Op.Join(
            join.kind(),
            join.isAsOf(),
            isLateral,
            conditions.isEmpty() ? null : Scalars.and(conditions));
    Rel rel = binding.rel(op, List.of(left.rel(), right.rel()), slots, join.range());
    List<Source> kept = keepsRight ? sources : left.sources();
    if (names.isEmpty()) {
      return new Joined(rel, keepsRight ? both : left.columns(), kept);
    }
    return new Joined(
        rel, columns(merged), kept.stream().map(source -> after(source, merged)).toList());
  }

  private String relationOf(Name name) {
    List<Entry> found = left.columns().named(name.text());
    return found.isEmpty() ? "" : found.get(0).relation();
  }

  private List<Name> shared() {
    binding.wholeInputs.addAll(left.shapedBy());
    binding.wholeInputs.addAll(right.shapedBy());
    List<Name> names = new ArrayList<>();
    for (Joined side : List.of(left, right)) {
      if (!side.columns().rests().isEmpty() || side.columns().hasNameless()) {
        binding.giveUp("it is not known which columns NATURAL joins by", join.range());
      }
    }
    for (String name : left.columns().names()) {
      if (!right.columns().named(name).isEmpty()) {
        names.add(new Name(name, true, new Range(join.range().from(), join.range().from())));
      }
    }
    return names;
  }

  private Scalar side(Joined side, Name name) {
    binding.leniency++;
    Scalar found = expressions.resolver.in(side.columns(), name);
    binding.leniency--;
    if (side.columns().named(name.text()).size() > 1) {
      binding.giveUp("one side of a join has two columns named " + name.text(), name.range());
    }
    if (found == null) {
      String only = side.sources().size() == 1 ? side.sources().get(0).name() : "";
      return expressions.resolver.missing(
          name, side.columns(), only.isEmpty() ? "" : " in " + only);
    }
    if (!join.isNatural()) {
      binding.references.add(new Reference(name, found));
    }
    return found;
  }

  private Scalar merge(Scalar mine, Scalar theirs) {
    if (join.kind() == From.JoinKind.FULL) {
      binding.spend(Scalars.all(mine).size());
      return new Scalar.Call(Scalar.Kind.FUNCTION, "coalesce", List.of(mine, theirs));
    }
    Scalar kept = join.kind() == From.JoinKind.RIGHT ? theirs : mine;
    if (!binding.has(Trait.USING_IN_PLACE)
        && kept instanceof Scalar.Ref ref
        && !Objects.equals(binding.types.of(mine), binding.types.of(theirs))) {
      ref.slot().forgetType();
    }
    return kept;
  }

  private Entries columns(Entries merged) {
    Entries columns = new Entries();
    boolean isInPlace = binding.has(Trait.USING_IN_PLACE);
    for (Entry entry : merged.all()) {
      if (!isInPlace || !isAmong(entry, left.columns())) {
        columns.add(entry);
      }
    }
    for (Entry entry : left.columns().all()) {
      if (!isAmong(entry, merged)) {
        columns.add(entry);
      } else if (isInPlace) {
        columns.add(merged.named(Objects.requireNonNull(entry.name())).get(0));
      }
    }
    for (Entry entry : right.columns().all()) {
      if (keepsRight && !isAmong(entry, merged)) {
        columns.add(entry);
      }
    }
    return columns;
  }

  private static boolean isAmong(Entry entry, Entries others) {
    return entry.name() != null && !others.named(entry.name()).isEmpty();
  }

  /** A relation's own columns, as {@code name.*} gives them after USING. */
  private Source after(Source source, Entries merged) {
    boolean hides = binding.has(Trait.USING_HIDES_COLUMNS);
    if (!hides && !binding.has(Trait.USING_MOVES_COLUMNS)) {
      return source;
    }
    binding.spend(source.columns().all().size() / 8);
    Entries columns = new Entries();
    for (String name : hides ? List.<String>of() : merged.names()) {
      columns.addAll(source.columns().named(name));
    }
    source.columns().all().stream().filter(entry -> !isAmong(entry, merged)).forEach(columns::add);
    return source.with(columns);
  }
}
