package dev.grainline.jdbc;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as an engine spells it, taken apart: {@code decimal(10,2)} has a name and two arguments.
 *
 * @param name in lower case, with any words that follow the arguments
 */
public record TypeSpelling(String name, List<String> arguments) {
  public static TypeSpelling of(String text) {
    int open = text.indexOf('(');
    if (open < 0) {
      return new TypeSpelling(text.strip().toLowerCase(Locale.ROOT), List.of());
    }
    int close = text.lastIndexOf(')');
    String name = text.substring(0, open) + text.substring(close + 1);
    return new TypeSpelling(
        name.strip().toLowerCase(Locale.ROOT), split(text.substring(open + 1, close)));
  }

  public SqlType decimal() {
    return new SqlType.Decimal(
        Integer.parseInt(arguments.get(0)), Integer.parseInt(arguments.get(1)));
  }

  public SqlType map(Function<String, SqlType> types) {
    return new SqlType.MapOf(types.apply(arguments.get(0)), types.apply(arguments.get(1)));
  }

  /**
   * The arguments as a row's fields; those with no name are called field1, field2 and so on.
   *
   * @param form matches a field: its name, if any and perhaps quoted, and then its type
   */
  public SqlType row(Pattern form, Function<String, SqlType> types) {
    List<Column> fields = new ArrayList<>();
    for (String argument : arguments) {
      Matcher field = form.matcher(argument);
      boolean isNamed = field.matches() && field.group(1) != null;
      fields.add(
          isNamed
              ? new Column(unquote(field.group(1)), types.apply(field.group(2)))
              : new Column("field" + (fields.size() + 1), types.apply(argument)));
    }
    return new SqlType.RowOf(List.copyOf(fields));
  }

  private static String unquote(String name) {
    return name.matches("(?s)\".*\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  /** Splits at the commas that are outside parentheses and quotes. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int from = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"'
          || (c == '\''
              && (depth > 0 || i == from || text.charAt(i - 1) == ' ')
              && text.indexOf(c, i + 1) > 0)) {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        parts.add(text.substring(from, i).strip());
        from = i + 1;
      }
    }
    parts.add(text.substring(from).strip());
    return List.copyOf(parts);
  }
}
