package dev.grainline.jdbc;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.ArrayList;
import java.util.List;

/** Writes casts that refuse, by the same rules on every engine, to change a value. */
public record ExactCast(Dialect dialect, Primitives primitives, String complaint) {
  private static final String NUMBER = "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?";
  private static final String DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
  private static final String CLOCK =
      "[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6}0*)?)?";
  private static final String OFFSET = " ?(Z|[+-][0-9]{2}(:?[0-9]{2})?)";
  private static final SqlType WHOLE = new SqlType.Decimal(38, 0);

  /** See {@link Dialect#castExactly}. */
  public String cast(String value, SqlType from, SqlType to) {
    return cast("(" + value + ")", from, to, 0);
  }

  private String cast(String value, SqlType from, SqlType to, int depth) {
    String item = "__cast" + depth;
    if (to.holds(from) && !(Wire.isNested(from) && Wire.hasJson(from))) {
      return dialect.cast(value, to);
    }
    if (to == Simple.VARCHAR) {
      return dialect.text(value, from);
    }
    if (to == Simple.JSON && from != Simple.VARCHAR) {
      return dialect.cast(new ValueText(dialect, primitives).json(value, from, 0), to);
    }
    if (from instanceof SqlType.ArrayOf source && to instanceof SqlType.ArrayOf target) {
      String element =
          cast(
              dialect.ofElement(item, source.element()),
              source.element(),
              target.element(),
              depth + 1);
      return dialect.transform(value, item, dialect.asElement(element, target.element()));
    }
    if (from instanceof SqlType.MapOf source && to instanceof SqlType.MapOf target) {
      String entry = cast(item, Wire.entry(source), Wire.entry(target), depth + 1);
      return primitives.map(
          dialect.transform(primitives.entries(value, source), item, entry), target);
    }
    if (from instanceof SqlType.RowOf source
        && to instanceof SqlType.RowOf target
        && source.fields().size() == target.fields().size()) {
      return row(value, source, target, depth);
    }
    String failure =
        primitives.fail(Sql.text(complaint) + " || " + dialect.text(value, from), dialect.type(to));
    return when(
        dialect.isPresent(value, from),
        "coalesce(" + attempt(value, from, to, depth) + ", " + failure + ")");
  }

  /** Fields are paired by name where both rows have the same names, and otherwise by position. */
  private String row(String value, SqlType.RowOf from, SqlType.RowOf to, int depth) {
    List<String> names = Column.names(from.fields());
    boolean isByName = to.fields().stream().allMatch(field -> field.isAmong(names));
    List<String> values = new ArrayList<>();
    for (Column field : to.fields()) {
      int index =
          isByName
              ? from.fields().indexOf(Column.find(from.fields(), field.name()).orElseThrow())
              : values.size();
      SqlType type = from.fields().get(index).type();
      values.add(cast(primitives.field(value, from, index), type, field.type(), depth + 1));
    }
    return when(dialect.isPresent(value, from), dialect.row(to.fields(), values));
  }

  /** The converted value, or NULL if converting would change it. */
  private String attempt(String value, SqlType from, SqlType to, int depth) {
    if (from == Simple.VARCHAR) {
      return parse(dialect.cast(value, from), to, depth);
    }
    if (from == Simple.JSON) {
      String text = primitives.jsonText(value);
      return parse(Wire.isNested(to) ? text : primitives.jsonScalar(text), to, depth);
    }
    if (from instanceof SqlType.Decimal && to == Simple.DOUBLE) {
      String near = dialect.cast(dialect.text(value, from), to);
      return when(tryCast(dialect.cast(near, Simple.VARCHAR), from) + " = " + value, near);
    }
    if (isNumber(from) && isNumber(to)) {
      String converted = dialect.tryCast(value, from, to);
      return when(dialect.tryCast(converted, to, from) + " = " + value, converted);
    }
    if (from.isTemporal() && to.isTemporal()) {
      String clock = from == Simple.TIMESTAMPTZ ? primitives.localClock(value) : value;
      String converted = dialect.cast(clock, to);
      return to == Simple.DATE
          ? when(dialect.cast(converted, Simple.TIMESTAMP) + " = " + clock, converted)
          : converted;
    }
    return from instanceof SqlType.Native
        ? parse(dialect.text(value, from), to, depth)
        : "CAST(NULL AS " + dialect.type(to) + ")";
  }

  private String parse(String written, SqlType to, int depth) {
    String text = "trim(" + written + ")";
    if (to instanceof SqlType.Decimal decimal) {
      return when(hasScale(text, decimal.scale()), tryCast(text, to));
    }
    if (Wire.isNested(to)) {
      SqlType texts = Wire.withTextLeaves(to);
      return cast(primitives.fromJson(text, texts), texts, to, depth + 1);
    }
    if (!(to instanceof Simple simple)) {
      return tryCast(text, to);
    }
    String spaced = "replace(replace(%s, ' ', 'T'), 'T', ' ')".formatted(text);
    return switch (simple) {
      case VARCHAR -> written;
      case JSON -> primitives.parseJson(written);
      case BOOLEAN ->
          "CASE WHEN lower(%1$s) IN ('true', 't', '1') THEN TRUE WHEN lower(%1$s) IN ('false', 'f', '0') THEN FALSE END"
              .formatted(text);
      case INT, BIGINT ->
          "CASE WHEN %s THEN %s WHEN %s THEN %s END"
              .formatted(
                  dialect.matches(text, "-?[0-9]+"),
                  tryCast(text, to),
                  hasScale(text, 0),
                  dialect.tryCast(tryCast(text, WHOLE), WHOLE, to));
      case DOUBLE -> number(text);
      case DATE ->
          when(
              dialect.matches(text, DAY + "([T ]00:00(:00([.]0+)?)?)?"),
              tryCast("substr(" + text + ", 1, 10)", to));
      case TIMESTAMP -> when(dialect.matches(text, DAY + "(" + CLOCK + ")?"), tryCast(spaced, to));
      case TIMESTAMPTZ ->
          when(
              dialect.matches(text, DAY + "(" + CLOCK + "(" + OFFSET + ")?)?"),
              tryCast(withSeconds(text), to));
    };
  }

  /** 2024-01-31T10:00 +02 as 2024-01-31 10:00:00+02, which every engine reads. */
  private static String withSeconds(String text) {
    return """
        CASE WHEN length(%1$s) = 10 THEN %1$s ELSE substr(%1$s, 1, 10) || ' ' || substr(%1$s, 12, 5) \
        || CASE WHEN substr(%1$s, 17, 1) = ':' THEN '' ELSE ':00' END \
        || replace(substr(%1$s, 17), ' ', '') END"""
        .formatted(text);
  }

  private String number(String text) {
    String number = tryCast(text, Simple.DOUBLE);
    return """
        CASE WHEN %1$s AND abs(%2$s) < CAST('Infinity' AS %4$s) THEN %2$s \
        WHEN lower(%3$s) = 'nan' THEN CAST('NaN' AS %4$s) \
        WHEN lower(%3$s) IN ('inf', 'infinity') THEN CAST('Infinity' AS %4$s) \
        WHEN lower(%3$s) IN ('-inf', '-infinity') THEN CAST('-Infinity' AS %4$s) END"""
        .formatted(dialect.matches(text, NUMBER), number, text, dialect.type(Simple.DOUBLE));
  }

  /** A condition: the text is a number with no digit but 0 beyond {@code scale} places. */
  private String hasScale(String text, int scale) {
    String mantissa = primitives.firstGroup(text, "^[+-]?([0-9.]*)");
    String digits = "length(" + primitives.trimEnd("replace(" + mantissa + ", '.', '')", "0") + ")";
    String whole = "length(" + primitives.firstGroup(text, "^[+-]?([0-9]*)") + ")";
    String exponent =
        "coalesce(%s, 0)".formatted(tryCast(primitives.firstGroup(text, "[eE](.*)"), Simple.INT));
    return "%s AND (%s = 0 OR %s - %s - %s <= %s)"
        .formatted(dialect.matches(text, NUMBER), digits, digits, whole, exponent, scale);
  }

  private String tryCast(String text, SqlType type) {
    return dialect.tryCast(text, Simple.VARCHAR, type);
  }

  private static String when(String condition, String value) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }

  private static boolean isNumber(SqlType type) {
    return type.isNumeric() || type == Simple.BOOLEAN;
  }
}
