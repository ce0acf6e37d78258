package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells types. A row is a composite type, a map an array of one, and an array inside an array is
 * wrapped in one. Each is named after its fields, so that the SQL which uses it says what to
 * create.
 */
final class CompositeTypes {
  static final String ENTRY = "grainline_entry_";
  static final String LIST = "grainline_list_";
  static final String ITEMS = "items";
  private static final String ROW = "grainline_row_";
  private static final Pattern NAME =
      Pattern.compile("\\bgrainline_(?:row|entry|list)_[0-9a-f]{16}\\b");

  /** The fields of each type that has been spelled. A name decides them, so engines share this. */
  private static final Map<String, String> FIELDS = new ConcurrentHashMap<>();

  private CompositeTypes() {}

  static String spell(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return element(array.element()) + "[]";
    }
    if (type instanceof SqlType.MapOf map) {
      return named(ENTRY, Wire.entry(map).fields()) + "[]";
    }
    if (type instanceof SqlType.RowOf row) {
      return named(ROW, row.fields());
    }
    if (type instanceof SqlType.Decimal decimal) {
      return decimal.isUnbounded()
          ? "numeric"
          : "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch (type.toString()) {
      case "double" -> "double precision";
      case "varchar" -> "text";
      case "json" -> "jsonb";
      default -> type.toString();
    };
  }

  /** The type that values of this one have as elements of an array. */
  static String element(SqlType type) {
    return isArray(type) ? named(LIST, List.of(new Column(ITEMS, type))) : spell(type);
  }

  static boolean isArray(SqlType type) {
    return type instanceof SqlType.ArrayOf || type instanceof SqlType.MapOf;
  }

  /** Whether it is a composite type, or an array of one. */
  static boolean isComposite(SqlType type) {
    return type instanceof SqlType.ArrayOf array
        ? Wire.isNested(array.element())
        : Wire.isNested(type);
  }

  /** The types that some SQL names, each after those of its fields. */
  static Set<String> namedIn(String sql) {
    Set<String> names = new LinkedHashSet<>();
    for (Matcher name = NAME.matcher(sql); sql.contains("grainline_") && name.find(); ) {
      String fields = FIELDS.get(name.group());
      if (fields != null && !names.contains(name.group())) {
        names.addAll(namedIn(fields));
        names.add(name.group());
      }
    }
    return names;
  }

  static String create(String schema, String name) {
    return "CREATE TYPE " + quote(schema) + "." + name + " AS (" + FIELDS.get(name) + ")";
  }

  /** Sixteen hexadecimal digits that stand for a text. */
  static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, Long.BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String named(String prefix, List<Column> fields) {
    String definition =
        fields.stream()
            .map(field -> field.sql() + " " + spell(field.stored()))
            .collect(joining(", "));
    String name = prefix + digest(definition);
    FIELDS.putIfAbsent(name, definition);
    return name;
  }
}
