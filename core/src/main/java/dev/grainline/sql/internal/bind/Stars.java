package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Expands {@code *} and {@code COLUMNS(…)} for one SELECT. */
final class Stars {

  /** The inputs whose new columns would be among those that were expanded. */
  final Set<String> shapedBy = new LinkedHashSet<>();

  private final Binding binding;
  private final ExpressionBinder expressions;
  private boolean isRepeating;
  private @Nullable List<Entry> matches;
  private int turn;

  /** Whether USING made one column of two in the star that is being expanded. */
  private boolean isMerged;

  Stars(Binding binding, ExpressionBinder expressions) {
    this.binding = binding;
    this.expressions = expressions;
  }

  /** One value made of several columns, whose names are part of it. */
  static Scalar wholeRow(List<Entry> columns) {
    List<Scalar> parts = new ArrayList<>();
    for (Entry column : columns) {
      parts.add(Scalars.keyword(column.name() + " " + column.omissions()));
      parts.add(column.value());
    }
    return Scalars.operator("whole row", parts);
  }

  Scalar asRow(Expr.Star star, Scope scope) {
    return wholeRow(expand(star, scope, binding.wholeInputs));
  }

  /**
   * Binds an expression once for each column of a COLUMNS in it, with that column's name. Without
   * one, it gives one entry, which has no name.
   */
  List<Entry> repeat(Expr expr, Scope scope) {
    isRepeating = true;
    matches = null;
    turn = 0;
    List<Entry> turns = new ArrayList<>(1);
    do {
      Scalar value = expressions.bind(expr, scope);
      List<Entry> columns = matches;
      turns.add(
          Entry.item(
              columns == null ? null : columns.get(turn).name(), value, false, expr.range()));
    } while (matches != null && ++turn < matches.size());
    isRepeating = false;
    return turns;
  }

  /** The column that a COLUMNS stands for on this turn. */
  Scalar current(Expr.Columns columns, Scope scope) {
    if (!isRepeating) {
      return binding.giveUp("COLUMNS is outside SELECT, WHERE and ORDER BY", columns.range());
    }
    if (matches == null) {
      isRepeating = false;
      List<Entry> selected = selected(columns, scope);
      isRepeating = true;
      if (selected.isEmpty() || selected.stream().anyMatch(entry -> entry.name() == null)) {
        return binding.giveUp("it is not known which columns COLUMNS matches", columns.range());
      }
      matches = selected;
    }
    return matches.get(turn).value();
  }

  List<Entry> selected(Expr.Columns columns, Scope scope) {
    Expr selector = columns.selector();
    if (selector instanceof Expr.Star star
        && star.replaced().isEmpty()
        && star.renamed().isEmpty()) {
      return expand(star, scope, binding.wholeInputs);
    }
    List<Entry> all =
        expand(
            new Expr.Star(null, List.of(), List.of(), List.of(), columns.range()),
            scope,
            binding.wholeInputs);
    return matching(all, NamePatterns.of(selector), columns.range());
  }

  /** Whether it is such as {@code * LIKE 'a%'}. */
  static boolean isFiltered(Expr.Operation operation) {
    return !operation.operands().isEmpty()
        && operation.operands().get(0) instanceof Expr.Star star
        && star.replaced().isEmpty()
        && star.renamed().isEmpty()
        && operation.operator().endsWith("like");
  }

  List<Entry> filtered(Expr.Operation like, Scope scope) {
    List<Entry> all = expand((Expr.Star) like.operands().get(0), scope, binding.wholeInputs);
    return matching(all, NamePatterns.like(like), like.range());
  }

  private List<Entry> matching(List<Entry> all, @Nullable Predicate<String> test, Range range) {
    if (test == null || all.stream().anyMatch(entry -> entry.name() == null)) {
      binding.giveUp("it is not known which columns a pattern matches", range);
      return all;
    }
    return all.stream().filter(entry -> test.test(Objects.requireNonNull(entry.name()))).toList();
  }

  /** The columns of a star. It adds to {@code inputs} those whose new columns it would have. */
  List<Entry> expand(Expr.Star star, Scope scope, Set<String> inputs) {
    List<Entry> columns = new ArrayList<>();
    for (Entry entry : unmodified(star, scope, inputs)) {
      columns.add(entry.at(star.range()));
    }
    binding.spend(columns.size());
    for (Expr.Column excluded : star.excluded()) {
      change(columns, excluded, null);
    }
    for (Syntax.Item item : star.replaced()) {
      if (item.aliases().size() == 1) {
        Name name = item.aliases().get(0);
        Entry replacement =
            Entry.item(name.text(), expressions.bind(item.value(), scope), true, item.range());
        change(columns, new Expr.Column(List.of(name), name.range()), unused -> replacement);
      } else {
        binding.giveUp("REPLACE names no column", item.range());
      }
    }
    for (Syntax.Item item : star.renamed()) {
      if (item.aliases().size() == 1
          && item.value() instanceof Expr.Column column
          && star.renamed().stream().noneMatch(other -> isChained(other, column))) {
        String name = item.aliases().get(0).text();
        change(columns, column, old -> Entry.item(name, old.value(), true, item.range()));
      } else {
        binding.giveUp("RENAME gives a name that it also takes away", item.range());
      }
    }
    return columns;
  }

  private boolean isChained(Syntax.Item rename, Expr.Column column) {
    binding.spend(1);
    String name = column.parts().get(column.parts().size() - 1).text();
    return !rename.value().equals(column)
        && rename.aliases().stream().anyMatch(alias -> alias.text().equalsIgnoreCase(name));
  }

  /** Replaces the columns of a name, or with no change, removes them. */
  private void change(
      List<Entry> columns, Expr.Column column, @Nullable UnaryOperator<Entry> change) {
    List<Name> parts = column.parts();
    Name name = parts.get(parts.size() - 1);
    String relation = parts.size() > 1 ? parts.get(parts.size() - 2).text() : null;
    List<Entry> eligible = new ArrayList<>();
    binding.spend(columns.size() / 8);
    int found = 0;
    for (int i = columns.size() - 1; i >= 0; i--) {
      Entry entry = columns.get(i);
      if (relation != null && !relation.equalsIgnoreCase(entry.relation())) {
        continue;
      }
      eligible.add(entry);
      if (entry.isRest()) {
        columns.set(
            i,
            new Entry(
                null,
                entry.value(),
                entry.relation(),
                entry.omissions() + " " + name.text(),
                false,
                entry.range()));
      } else if (name.text().equalsIgnoreCase(entry.name())) {
        found++;
        binding.references.add(new Reference(name, entry.value()));
        if (change == null) {
          columns.remove(i);
        } else {
          columns.set(i, change.apply(entry));
        }
      }
    }
    if ((found > 1 && change != null) || (relation != null && (found == 0 || isMerged))) {
      binding.giveUp("it is not known which column " + name.text() + " is", column.range());
    } else if (found == 0) {
      Entries others = new Entries(eligible);
      Scalar unlisted = expressions.resolver.in(others, name);
      if (unlisted == null) {
        expressions.resolver.missing(name, others, "");
      } else if (change != null) {
        columns.add(change.apply(Entry.item(name.text(), unlisted, false, column.range())));
      }
    }
  }

  private List<Entry> unmodified(Expr.Star star, Scope scope, Set<String> inputs) {
    Scope own = scope;
    while (own.kind != Scope.Kind.COLUMNS && own.outer != null) {
      own = own.outer;
    }
    if (star.of() == null) {
      int listed = 0;
      for (Source source : own.sources) {
        inputs.addAll(source.shapedBy());
        listed += source.columns().all().size();
      }
      isMerged = listed != own.entries.all().size();
      return own.entries.all();
    }
    isMerged = false;
    if (star.of() instanceof Expr.Column column) {
      for (Scope layer = own; layer != null; layer = layer.outer) {
        List<Source> sources = layer.sources(column.parts(), column.parts().size() - 1);
        if (sources.size() > 1) {
          binding.giveUp("two relations have one name", star.range());
        }
        if (!sources.isEmpty()) {
          layer.isRead = true;
          inputs.addAll(sources.get(0).shapedBy());
          return sources.get(0).columns().all();
        }
      }
    }
    return fields(expressions.bind(star.of(), scope), star.range());
  }

  /** The fields of a struct, as columns. */
  List<Entry> fields(Scalar struct, Range range) {
    if (!(binding.types.of(struct) instanceof SqlType.RowOf row)) {
      return List.of(Entry.rest(Scalars.operator("fields", List.of(struct)), range));
    }
    return row.fields().stream()
        .map(
            field ->
                Entry.item(
                    field.name(),
                    Scalars.operator("." + field.name(), List.of(struct)),
                    false,
                    range))
        .toList();
  }
}
