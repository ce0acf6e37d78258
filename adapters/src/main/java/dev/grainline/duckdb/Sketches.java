package dev.grainline.duckdb;

/**
 * HyperLogLog in plain SQL, since DuckDB cannot store its own. There are 4,096 registers, as on
 * Trino, for a standard error of 1.6%. A sketch is the ascending list of {@code register * 64 +
 * rank} of the registers that are in use.
 */
final class Sketches {
  private static final int REGISTERS = 4096;

  private Sketches() {}

  /**
   * The aggregate over {@code hash}, which has 63 random bits: 12 for a register, 51 for a rank.
   */
  static String of(String hash) {
    String rest = "((%s >> 12) | (1::bigint << 51))".formatted(hash);
    String code =
        "CAST((%s & 4095) * 64 + bit_count(xor(%s, %s - 1)) AS int)".formatted(hash, rest, rest);
    return highestRanks("list(DISTINCT " + code + ")");
  }

  static String merge(String sketch) {
    return highestRanks("flatten(list(" + sketch + "))");
  }

  /** Counts by the registers still empty while that is the more exact way, then by the ranks. */
  static String estimate(String sketch) {
    return """
        CAST(round(CASE WHEN len(%1$s) <= 0.94 * %2$s THEN %2$s * ln(%2$s / (%2$s - len(%1$s))) \
        ELSE 0.7213 / (1 + 1.079 / %2$s) * %2$s * %2$s / (%2$s - len(%1$s) \
        + list_sum(list_transform(%1$s, lambda __code: pow(0.5, __code & 63)))) END) AS bigint)"""
        .formatted(sketch, REGISTERS);
  }

  /** Of each register's codes, only the greatest; NULL for none. */
  private static String highestRanks(String codes) {
    return """
        list_transform([list_sort(list_distinct(%s))], lambda __codes: CASE WHEN len(__codes) > 0 THEN \
        list_transform(list_filter(list_zip(__codes, __codes[2:]), \
        lambda __pair: __pair[1] >> 6 IS DISTINCT FROM __pair[2] >> 6), lambda __pair: __pair[1]) END)[1]"""
        .formatted(codes);
  }
}
