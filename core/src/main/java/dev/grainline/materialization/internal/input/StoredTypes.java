package dev.grainline.materialization.internal.input;

import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Output;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides how a model's columns are stored. A column keeps the engine's own type, but for two
 * cases: a table that has the nearest common type keeps that, and a sum of integers is a {@code
 * bigint} until one does not fit.
 */
public final class StoredTypes {
  /** What sums of integers are, once one has passed the greatest {@code bigint}. */
  public static final SqlType WIDE_SUM = new SqlType.Decimal(38, 0);

  private static final Pattern SUM = Pattern.compile("\\b(\\w+_)?(sum|count_?if) \\(");
  private static final Pattern HUGE = Pattern.compile("\\bu?(hugeint|int128)\\b");

  private StoredTypes() {}

  /** The model's rows, with sums as wide as the context says. */
  public static Rows rows(ModelNode model, Context context, Interval range) {
    Dialect dialect = context.dialect();
    Rows computed = model.recipe().rows(context, range);
    // An aggregate gives the stored type of its operand as its type.
    List<Column> typed =
        computed.columns().stream()
            .map(each -> new Column(each.name(), dialect.nearest(each.type()), each.stored()))
            .toList();
    Rows rows = ColumnContract.finish(model, context, new Rows(computed.select(), typed));
    if (model.timing().form() == Timing.Form.VIEW
        || rows.columns().stream().allMatch(Column::isPlain)) {
      return rows;
    }
    List<Column> kept = context.catalog().keptColumns(model);
    List<Output> outputs = new ArrayList<>();
    for (Column column : rows.columns()) {
      SqlType wide = widened(column.type(), dialect.widest(column.stored()));
      boolean isHuge = !wide.equals(column.type());
      boolean isKeptPlain =
          kept.stream()
              .anyMatch(
                  each ->
                      each.isPlain()
                          && each.isNamed(column.name())
                          && (each.type().equals(column.type()) || each.type().equals(wide)));
      Column stored = column;
      if (isKeptPlain || (isHuge && isSummed(model, context))) {
        stored = new Column(column.name(), context.hasWideSums() ? wide : column.type());
      }
      outputs.add(
          stored.stored().equals(column.stored())
              ? Rows.same(column)
              : new Output(stored, dialect.cast(column.sql(), stored.type())));
    }
    return outputs.stream().allMatch(each -> each.sql().equals(each.column().sql()))
        ? rows
        : Rows.of(outputs, rows.as("stored"));
  }

  /** A column that holds the values of two that have one type, and may be stored differently. */
  public static Column holding(Dialect dialect, Column first, Column second) {
    if (first.stored().equals(second.stored())) {
      return first;
    }
    SqlType widest = dialect.widest(first.stored());
    return new Column(
        first.name(),
        first.type(),
        widest.equals(first.type()) ? dialect.widest(second.stored()) : widest);
  }

  /** The type, with room wherever {@code widest} has more than its {@code bigint}. */
  private static SqlType widened(SqlType type, SqlType widest) {
    if (type instanceof SqlType.ArrayOf array && widest instanceof SqlType.ArrayOf wide) {
      return new SqlType.ArrayOf(widened(array.element(), wide.element()));
    }
    if (type instanceof SqlType.MapOf map && widest instanceof SqlType.MapOf wide) {
      return new SqlType.MapOf(widened(map.key(), wide.key()), widened(map.value(), wide.value()));
    }
    if (type instanceof SqlType.RowOf row && widest instanceof SqlType.RowOf wide) {
      List<Column> fields = new ArrayList<>();
      for (Column field : row.fields()) {
        SqlType wider = wide.fields().get(fields.size()).type();
        fields.add(new Column(field.name(), widened(field.type(), wider)));
      }
      return new SqlType.RowOf(fields);
    }
    return type == SqlType.Simple.BIGINT && !widest.equals(type) ? WIDE_SUM : type;
  }

  private static String words(Template sql) {
    return Lexer.tokens(sql.render(hole -> "NULL"), sql.grammar()).stream()
        .map(Token::key)
        .collect(joining(" "));
  }

  /**
   * Whether 128-bit integers come from adding up, here or in the views that it reads, and were not
   * asked for by name. Either way no value is lost.
   */
  private static boolean isSummed(ModelNode model, Context context) {
    Deque<Node> open = new ArrayDeque<>(List.of(model));
    Set<Ref> seen = new HashSet<>();
    while (!open.isEmpty()) {
      if (open.remove() instanceof ModelNode next
          && (next.ref().equals(model.ref()) || next.timing().form() == Timing.Form.VIEW)) {
        List<String> texts = next.templates().values().stream().map(StoredTypes::words).toList();
        if (texts.stream().anyMatch(HUGE.asPredicate())) {
          return false;
        }
        if (texts.stream().anyMatch(SUM.asPredicate())) {
          return true;
        }
        next.edges().stream()
            .filter(edge -> seen.add(edge.input()))
            .forEach(edge -> open.add(context.node(edge.input())));
      }
    }
    return false;
  }
}
