package dev.grainline.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keys, known only by their salted hashes. A value is compared as text, in which a whole number has
 * no decimals; so no statement ever holds a key.
 *
 * @param select a query of the same hashes
 */
public record HashedKeys(String salt, Set<String> hashes, String select) {
  private static final String DECIMALS = "\\.0+$";
  private static final int MOST_LISTED = 2000;

  /** What may stand around a field in a line that could not be read. */
  private static final List<Pattern> SEPARATORS =
      Stream.of("\"", "[,\"]", "[;\"]", "[\t\"]", "[|\"]", "[,:\"{}\\[\\]]")
          .map(Pattern::compile)
          .toList();

  /** Whether a column of this type can hold a key. */
  public static boolean fits(SqlType type) {
    return type.isNumeric() || type == SqlType.Simple.VARCHAR || type instanceof SqlType.Native;
  }

  static String hash(String salt, String key) {
    return HexFormat.of().formatHex(Hashes.start().digest((salt + key).getBytes(UTF_8)));
  }

  /** A condition, never NULL: the column holds one of the keys. */
  public String areIn(Column column, Session session) {
    return "coalesce("
        + hash(column.sql(), column.type(), session)
        + " IN ("
        + select
        + "), FALSE)";
  }

  /** Conditions on a value that, between them, say the same where no subquery may stand. */
  public List<String> areInListed(String value, SqlType type, Session session) {
    return lists(hashes).stream()
        .map(list -> "coalesce(" + hash(value, type, session) + " IN " + list + ", FALSE)")
        .toList();
  }

  /** Hashes as lists in parentheses, each short enough for a statement. */
  @Internal
  public static List<String> lists(Collection<String> hashes) {
    List<String> all = hashes.stream().sorted().map(Sql::text).toList();
    List<String> lists = new ArrayList<>();
    for (int from = 0; from < all.size(); from += MOST_LISTED) {
      lists.add(
          "("
              + String.join(", ", all.subList(from, Math.min(all.size(), from + MOST_LISTED)))
              + ")");
    }
    return lists;
  }

  @Internal
  public boolean has(@Nullable Object value) {
    if (value == null) {
      return false;
    }
    String text = value.toString();
    if (value instanceof BigDecimal || (value instanceof Double real && Double.isFinite(real))) {
      text = new BigDecimal(text).toPlainString().replaceFirst(DECIMALS, "");
    }
    return hashes.contains(hash(salt, text));
  }

  /** Whether one of the keys is a whole field of a line, whatever its delimiter. */
  @Internal
  public boolean areInLine(String raw) {
    return SEPARATORS.stream()
        .flatMap(separator -> separator.splitAsStream(raw))
        .anyMatch(field -> has(field.strip()));
  }

  private String hash(String value, SqlType type, Session session) {
    String text = session.dialect().text(value, type);
    if (type.isNumeric() && !type.isInteger()) {
      text = "regexp_replace(" + text + ", " + Sql.text(DECIMALS) + ", '')";
    }
    return session.dialect().sha256(Sql.text(salt) + " || " + text);
  }
}
