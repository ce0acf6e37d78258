package dev.grainline.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the type syntax of the YAML files, such as {@code array(row(night date, price int))}. */
final class TypeParser {
  private static final Pattern COMPOUND = Pattern.compile("(?s)(\\w+)\\s*\\((.*)\\)");
  private static final Pattern FIELD = Pattern.compile("(?s)(?:\"([^\"]+)\"|([^\\s\"(]+))\\s+(.+)");
  private static final int LONGEST = 10_000;
  private static final int MOST_DIGITS = 38;

  /** A bare {@code numeric} says no scale, and gets nine places. */
  private static final Map<String, SqlType> COMMON_NAMES =
      Map.of(
          "integer",
          SqlType.Simple.INT,
          "smallint",
          SqlType.Simple.INT,
          "text",
          SqlType.Simple.VARCHAR,
          "float",
          SqlType.Simple.DOUBLE,
          "numeric",
          new SqlType.Decimal(MOST_DIGITS, 9));

  private TypeParser() {}

  static Optional<SqlType> parse(String written) {
    String text = written.strip();
    if (text.length() > LONGEST) {
      return Optional.empty();
    }
    Matcher compound = COMPOUND.matcher(text);
    if (!compound.matches()) {
      SqlType common = COMMON_NAMES.get(text.toLowerCase(Locale.ROOT));
      return common != null
          ? Optional.of(common)
          : Stream.<SqlType>of(SqlType.Simple.values())
              .filter(type -> type.toString().equalsIgnoreCase(text))
              .findFirst();
    }
    List<String> parts = split(compound.group(2));
    return switch (compound.group(1).toLowerCase(Locale.ROOT)) {
      case "decimal", "numeric" -> decimal(parts);
      case "array" ->
          parts.size() == 1 ? parse(parts.get(0)).map(SqlType.ArrayOf::new) : Optional.empty();
      case "map" -> parts.size() == 2 ? map(parts.get(0), parts.get(1)) : Optional.empty();
      case "row" -> row(parts);
      default -> Optional.empty();
    };
  }

  private static Optional<SqlType> decimal(List<String> parts) {
    if (parts.size() != 2 || !parts.stream().allMatch(part -> part.matches("\\d{1,2}"))) {
      return Optional.empty();
    }
    int precision = Integer.parseInt(parts.get(0));
    int scale = Integer.parseInt(parts.get(1));
    return precision >= 1 && precision <= MOST_DIGITS && scale <= precision
        ? Optional.of(new SqlType.Decimal(precision, scale))
        : Optional.empty();
  }

  private static Optional<SqlType> map(String key, String value) {
    return parse(key).flatMap(k -> parse(value).map(v -> new SqlType.MapOf(k, v)));
  }

  private static Optional<SqlType> row(List<String> parts) {
    List<Column> fields = new ArrayList<>();
    for (String part : parts) {
      Matcher field = FIELD.matcher(part);
      Optional<SqlType> type = field.matches() ? parse(field.group(3)) : Optional.empty();
      if (type.isEmpty()) {
        return Optional.empty();
      }
      fields.add(new Column(field.group(field.group(1) == null ? 2 : 1), type.get()));
    }
    return Optional.of(new SqlType.RowOf(List.copyOf(fields)));
  }

  /** Splits at the commas that are outside parentheses. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        parts.add(text.substring(from, i).strip());
        from = i + 1;
      }
    }
    parts.add(text.substring(from).strip());
    return parts;
  }
}
