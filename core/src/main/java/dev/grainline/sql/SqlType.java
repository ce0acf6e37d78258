package dev.grainline.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** A column's type, whatever the engine. {@code toString} gives the spelling of the YAML files. */
public sealed interface SqlType {
  /** The types that have no parameters. */
  enum Simple implements SqlType {
    BOOLEAN,
    INT,
    BIGINT,
    DOUBLE,
    VARCHAR,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    JSON;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** An exact number. */
  record Decimal(int precision, int scale) implements SqlType {
    /** On an engine that has it, the type of numbers that keep whatever digits they have. */
    public static final Decimal UNBOUNDED = new Decimal(147_455, 16_383);

    public boolean isUnbounded() {
      return scale == UNBOUNDED.scale;
    }

    @Override
    public String toString() {
      return isUnbounded() ? "numeric" : "decimal(" + precision + "," + scale + ")";
    }
  }

  /** A list of values of one type. */
  record ArrayOf(SqlType element) implements SqlType {
    @Override
    public String toString() {
      return "array(" + element + ")";
    }
  }

  /** Keys with values. */
  record MapOf(SqlType key, SqlType value) implements SqlType {
    @Override
    public String toString() {
      return "map(" + key + "," + value + ")";
    }
  }

  /** Named fields. */
  record RowOf(List<Column> fields) implements SqlType {
    @Override
    public String toString() {
      return fields.stream().map(Column::toString).collect(joining(", ", "row(", ")"));
    }
  }

  /** A type that only an engine knows, such as {@code uuid}, in that engine's spelling. */
  record Native(String spelling) implements SqlType {
    @Override
    public String toString() {
      return spelling;
    }
  }

  /** Reads a type as it is declared in YAML. */
  static Optional<SqlType> parse(String text) {
    return TypeParser.parse(text);
  }

  default boolean isTemporal() {
    return this == Simple.DATE || this == Simple.TIMESTAMP || this == Simple.TIMESTAMPTZ;
  }

  default boolean isInteger() {
    return this == Simple.INT || this == Simple.BIGINT;
  }

  default boolean isNumeric() {
    return isInteger() || this == Simple.DOUBLE || this instanceof Decimal;
  }

  /** Whether every value of {@code other} is a value of this type too. */
  default boolean holds(SqlType other) {
    if (equals(other)) {
      return true;
    }
    if (this instanceof Decimal wide) {
      SqlType exact = other.isInteger() ? new Decimal(other == Simple.INT ? 10 : 19, 0) : other;
      return exact instanceof Decimal narrow
          && wide.scale() >= narrow.scale()
          && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
    }
    if (this instanceof ArrayOf wide && other instanceof ArrayOf narrow) {
      return wide.element().holds(narrow.element());
    }
    if (this instanceof RowOf wide && other instanceof RowOf narrow) {
      return Column.names(wide.fields()).equals(Column.names(narrow.fields()))
          && IntStream.range(0, wide.fields().size())
              .allMatch(i -> wide.fields().get(i).type().holds(narrow.fields().get(i).type()));
    }
    return ((this == Simple.BIGINT || this == Simple.DOUBLE) && other == Simple.INT)
        || (this == Simple.TIMESTAMP && other == Simple.DATE);
  }
}
