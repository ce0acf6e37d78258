package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.InputColumn;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.template.Template;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The names of an expression in YAML, which sees one row.
 *
 * @param known the columns that are known, by which {@code a.b} is told from a qualified name
 * @param partition the column that {@code {{ds}}} stands for
 */
record RowScope(Set<String> known, String partition) implements Scope {
  private static final Pattern NAME = Pattern.compile("\"[^\"]+\"|[A-Za-z_]\\w*");
  private static final Pattern CONSTANT = Pattern.compile("(?i)true|false|null|current_\\w+");
  private static final List<Binder.Input> ROW = List.of(new Binder.Input("", Relation.open("")));

  static RowScope of(Profile profile) {
    return new RowScope(profile.columns.keySet(), TimeSql.DS);
  }

  /** Binds an expression. One that is not understood is an unknown function of its names. */
  static Scalar read(Template sql) {
    String text = sql.render(Template.Hole::toString);
    if (NAME.matcher(text).matches() && !CONSTANT.matcher(text).matches()) {
      return name(text.replace("\"", ""));
    }
    Bound bound = Binder.expression(text, sql.grammar(), (name, isTag) -> Relation.open(name), ROW);
    if (bound.isUnderstood()) {
      return bound.root().orElseThrow().columns().get(0).value();
    }
    List<Scalar> names =
        SqlNames.in(text, sql.grammar()).stream().map(token -> name(token.text())).toList();
    boolean makesRows =
        Lexer.tokens(text, sql.grammar()).stream().anyMatch(token -> token.is("unnest"));
    return new Scalar.Call(
        makesRows ? Scalar.Kind.SET_RETURNING : Scalar.Kind.UNKNOWN,
        "SQL that is not understood",
        names);
  }

  static Scalar name(String column) {
    return new Scalar.Stored(new InputColumn("", column));
  }

  @Override
  public Optional<String> column(Scalar root) {
    Scalar value = resolve(root);
    if (value instanceof Scalar.Stored stored) {
      return Optional.of(ColumnSets.of(stored.column().name()));
    } else if (value instanceof Scalar.Unlisted unlisted) {
      return Optional.of(ColumnSets.of(unlisted.name()));
    } else if (value instanceof Scalar.Call call
        && call.name().startsWith(".")
        && call.arguments().get(0) instanceof Scalar.Unlisted first
        && !known.contains(ColumnSets.of(first.name()))) {
      return Optional.of(ColumnSets.of(call.name().substring(1)));
    }
    return value instanceof Scalar.Parameter ? Optional.of(partition) : Optional.empty();
  }

  @Override
  public Scalar resolve(Scalar value) {
    Scalar resolved = value;
    while (resolved instanceof Scalar.Ref ref) {
      resolved = ref.slot().value();
    }
    return resolved;
  }
}
