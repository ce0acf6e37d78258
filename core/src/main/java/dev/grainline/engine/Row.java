package dev.grainline.engine;

import static java.util.Objects.requireNonNull;

import dev.grainline.internal.TimeText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row. By column type they are {@code Boolean}; {@code Long} (both integer
 * types); {@code Double}; {@code BigDecimal}; {@code String} (also JSON and native types); {@code
 * LocalDate}; {@code LocalDateTime}; {@code OffsetDateTime} (read with the project's offset); a
 * {@code List} for an array; a {@code Map} for a map; a {@code Row} for a row; or null.
 */
public record Row(List<@Nullable Object> values) {
  public static Row of(@Nullable Object... values) {
    return new Row(Arrays.asList(values));
  }

  public @Nullable Object get(int index) {
    return values.get(index);
  }

  public boolean isNull(int index) {
    return get(index) == null;
  }

  /**
   * A number as a {@code long}, without its fraction; 0 for NULL.
   *
   * @throws ArithmeticException if it is too large for one
   */
  public long number(int index) {
    if (get(index) instanceof BigDecimal decimal) {
      return decimal.toBigInteger().longValueExact();
    }
    if (get(index) instanceof Double real && !(real >= -0x1p63 && real < 0x1p63)) {
      throw new ArithmeticException(real + " is out of a long's range");
    }
    return get(index) instanceof Number number ? number.longValue() : 0;
  }

  /** Any value as text; empty for NULL. */
  public String text(int index) {
    return TimeText.unusual(get(index)).orElseGet(() -> Objects.toString(get(index), ""));
  }

  /** A date or a time, not NULL, as the project's clocks show it. */
  public LocalDateTime time(int index) {
    Object value = requireNonNull(get(index));
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    return value instanceof OffsetDateTime zoned ? zoned.toLocalDateTime() : (LocalDateTime) value;
  }
}
