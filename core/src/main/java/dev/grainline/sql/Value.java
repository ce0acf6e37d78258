package dev.grainline.sql;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;

/** A constant from YAML or the command line: a var, an accepted value, a cell of a unit test. */
public sealed interface Value {
  /** The value as SQL; a list is its items, comma-separated. */
  String literal();

  /** The text as the user wrote it. */
  String raw();

  /** No value. */
  record Null() implements Value {
    @Override
    public String literal() {
      return "NULL";
    }

    @Override
    public String raw() {
      return "NULL";
    }
  }

  /** Text. */
  record Chars(String raw) implements Value {
    @Override
    public String literal() {
      return Sql.text(raw);
    }
  }

  /** A number, in the digits it was written with. */
  record Numeric(String raw) implements Value {
    @Override
    public String literal() {
      // After a minus sign, a bare negative number would start a comment.
      return raw.startsWith("-") ? "(" + raw + ")" : raw;
    }
  }

  /** True or false. */
  record Flag(boolean value) implements Value {
    @Override
    public String literal() {
      return value ? "TRUE" : "FALSE";
    }

    @Override
    public String raw() {
      return Boolean.toString(value);
    }
  }

  /** A date, written unquoted. */
  record Day(LocalDate value) implements Value {
    @Override
    public String literal() {
      return Sql.date(value);
    }

    @Override
    public String raw() {
      return value.toString();
    }
  }

  /** A list. */
  record Items(List<Value> items) implements Value {
    @Override
    public String literal() {
      return items.stream().map(Value::literal).collect(joining(", "));
    }

    @Override
    public String raw() {
      return items.stream().map(Value::raw).collect(joining(", "));
    }
  }

  /** Named values, in the order written. As SQL, it is its values, comma-separated. */
  record Fields(Map<String, Value> fields) implements Value {
    @Override
    public String literal() {
      return new Items(List.copyOf(fields.values())).literal();
    }

    @Override
    public String raw() {
      return new Items(List.copyOf(fields.values())).raw();
    }
  }

  /**
   * Reads unquoted text. Only unambiguous spellings are typed: {@code 007} and {@code no} are text.
   */
  static Value infer(String text) {
    if (text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,3})?")) {
      return new Numeric(text);
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return new Flag(text.equalsIgnoreCase("true"));
    }
    if (text.matches("\\d{4}-\\d{2}-\\d{2}")) {
      try {
        return new Day(LocalDate.parse(text));
      } catch (DateTimeParseException notADate) {
        return new Chars(text);
      }
    }
    return new Chars(text);
  }
}
