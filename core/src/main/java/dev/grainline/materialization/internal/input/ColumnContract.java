package dev.grainline.materialization.internal.input;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.aggregate.Output;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Gives a model's rows their declared types, and adds its {@code expr} columns. */
public final class ColumnContract {
  private ColumnContract() {}

  public static Rows finish(ModelNode node, Context context, Rows computed) {
    Model model = node.declared();
    Rows rows = typed(model, context, computed);
    for (Named<Template> expr : expressions(model, node::template)) {
      rows = typed(model, context, with(context, rows, expr));
    }
    for (Named<Settings> column : model.columns()) {
      if (column.value().has(Keys.TYPE)) {
        rows.require(column.name(), column.at());
      }
    }
    Set<String> seen = new HashSet<>();
    for (Column column : rows.columns()) {
      if (!seen.add(column.name().toLowerCase(Locale.ROOT))) {
        throw GrainlineException.failed(
            model.origin(),
            "the model has two columns named \"" + column.name() + "\"",
            "rename one of them");
      }
    }
    return rows;
  }

  /** Casts those of the columns that have a declared type, failing on a value that would change. */
  public static Rows typed(Model model, Context context, Rows rows) {
    List<Column> declared = model.typedColumns();
    List<Output> outputs = new ArrayList<>();
    for (Column column : rows.columns()) {
      SqlType type = Column.find(declared, column.name()).map(Column::type).orElse(column.type());
      String complaint =
          "column \"" + column.name() + "\" is declared " + type + ", which cannot hold the value ";
      String value = column.sql();
      if (!type.equals(column.type())) {
        value =
            type.holds(column.type())
                ? context.dialect().cast(value, type)
                : context.dialect().castExactly(value, column.type(), type, complaint);
      }
      boolean isDeclared = column.isAmong(Column.names(declared));
      outputs.add(new Output(isDeclared ? new Column(column.name(), type) : column, value));
    }
    Rows typed = Rows.of(outputs, rows.as("untyped"));
    return typed.columns().equals(rows.columns())
        ? new Rows(rows.select(), typed.columns())
        : typed;
  }

  /** The {@code expr} columns as they are listed, except that each follows those that it reads. */
  public static List<Named<Template>> expressions(
      Model model, Function<SqlSource, Template> templates) {
    List<Named<Template>> pending = new ArrayList<>();
    for (Named<Settings> column : model.columns()) {
      column
          .value()
          .find(ModelKeys.EXPR)
          .ifPresent(sql -> pending.add(new Named<>(column.key(), templates.apply(sql))));
    }
    List<Named<Template>> ordered = new ArrayList<>();
    while (!pending.isEmpty()) {
      Named<Template> next =
          pending.stream()
              .filter(expr -> !readsAny(expr.value(), pending))
              .findFirst()
              .orElse(pending.get(0));
      pending.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private static boolean readsAny(Template expr, List<Named<Template>> columns) {
    Set<String> read = SqlText.names(expr.render(hole -> "NULL"));
    return columns.stream()
        .anyMatch(column -> read.contains(column.name().toLowerCase(Locale.ROOT)));
  }

  private static Rows with(Context context, Rows rows, Named<Template> column) {
    if (Column.find(rows.columns(), column.name()).isPresent()) {
      throw GrainlineException.failed(
          column.at(),
          "\"" + column.name() + "\" has an expr, but the model already has a column of that name",
          "name it differently, or compute it under select");
    }
    List<String> items = new ArrayList<>(rows.columns().stream().map(Column::sql).toList());
    boolean endsInDs = !items.isEmpty() && rows.columns().get(items.size() - 1).isNamed(TimeSql.DS);
    items.add(
        items.size() - (endsInDs ? 1 : 0),
        context.expression(column.value()) + " AS " + quote(column.name()));
    return context.describe(Sql.select(items, rows.as("computed")));
  }
}
