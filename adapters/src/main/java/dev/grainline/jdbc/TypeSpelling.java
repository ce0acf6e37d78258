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
  private static final Pattern NAMED_FIELD =
      Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|([^\\s\"(]+))\\s+(.+)");
  private static final Pattern TYPE_OF_SEVERAL_WORDS =
      Pattern.compile("(?i)(time|timestamp) with time zone.*|interval (day|year) to .*");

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

  /** The arguments as a row's fields; those with no name are called field1, field2 and so on. */
  public SqlType row(Function<String, SqlType> types) {
    List<Column> fields = new ArrayList<>();
    for (String argument : arguments) {
      Matcher field = NAMED_FIELD.matcher(argument);
      if (field.matches() && !TYPE_OF_SEVERAL_WORDS.matcher(argument).matches()) {
        String name =
            field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\"");
        fields.add(new Column(name, types.apply(field.group(3))));
      } else {
        fields.add(new Column("field" + (fields.size() + 1), types.apply(argument)));
      }
    }
    return new SqlType.RowOf(List.copyOf(fields));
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
      } else if (c == '"' || c == '\'') {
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
