package dev.grainline.ingest.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.model.Declared;
import dev.grainline.model.EntityKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType.Simple;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A share of one entity's keys, chosen by a hash that is the same for any type of key and on every
 * engine. A larger share holds every smaller one.
 */
public record EntitySample(String entity, BigDecimal percent) {
  private static final Pattern FORM = Pattern.compile("([^=]+)=(\\d{1,3}(?:\\.\\d{1,4})?)%");
  private static final BigDecimal ALL = BigDecimal.valueOf(100);

  /** A prime, whose square still fits a bigint. */
  private static final long MODULUS = 2_147_483_647L;

  private static final long HEXADECIMAL_RANGE = 1L << 32;

  /** Reads {@code user=1%}. */
  public static EntitySample parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()
        || new BigDecimal(parts.group(2)).signum() == 0
        || new BigDecimal(parts.group(2)).compareTo(ALL) > 0) {
      throw GrainlineException.invalid(
          "\""
              + text
              + "\" is not a sample\n  write an entity and a share from 0.0001% to 100%, as in: --sample user=1%");
    }
    return new EntitySample(parts.group(1), new BigDecimal(parts.group(2)).stripTrailingZeros());
  }

  public boolean isWhole() {
    return percent.compareTo(ALL) == 0;
  }

  /** The columns of a source or model that are declared to hold the key. */
  public List<String> columnsOf(Declared node) {
    return EntityKeys.declared(node).entrySet().stream()
        .filter(column -> column.getValue().equals(entity))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The rows of a relation that have a chosen key in any of the columns. */
  public String of(String relation, List<Column> keys, Dialect dialect) {
    return keys.stream()
        .map(key -> "(" + chooses(key, dialect) + ")")
        .collect(joining(" OR ", "(SELECT * FROM " + relation + " AS sampled WHERE ", ")"));
  }

  @Override
  public String toString() {
    return entity + "=" + percent.toPlainString() + "%";
  }

  /**
   * Whole numbers, however they are stored, are hashed by arithmetic, which costs next to nothing.
   */
  private String chooses(Column key, Dialect dialect) {
    if (key.type().isInteger()) {
      return choosesNumber(dialect.cast(key.sql(), Simple.BIGINT));
    }
    String text = dialect.text(key.sql(), key.type());
    if (key.type().isNumeric()) {
      text = "regexp_replace(" + text + ", '[.]0+$', '')";
    }
    String number = dialect.tryCast(text, Simple.VARCHAR, Simple.BIGINT);
    return "CASE WHEN %s AND %s IS NOT NULL THEN %s ELSE substr(%s, 1, 8) <= '%08x' END"
        .formatted(
            dialect.matches(text, "-?[0-9]{1,19}"),
            number,
            choosesNumber(number),
            dialect.sha256("lower(" + text + ")"),
            share(HEXADECIMAL_RANGE) - 1);
  }

  /** Squaring breaks up the steps of keys that count up, or that are all multiples of something. */
  private String choosesNumber(String number) {
    String spread =
        "((%1$s %% %2$s + %2$s) * 1103515245 + 1013904223) %% %2$s".formatted(number, MODULUS);
    return "((%1$s) * (%1$s) %% %2$s * 1583458089 + 784588716) %% %2$s < %3$s"
        .formatted(spread, MODULUS, share(MODULUS));
  }

  private long share(long range) {
    return percent
        .multiply(BigDecimal.valueOf(range))
        .divide(ALL, 0, RoundingMode.CEILING)
        .longValueExact();
  }
}
