package dev.grainline.postgres.internal;

/**
 * HyperLogLog in plain SQL, with 4,096 registers. A sketch is the ascending array of {@code
 * register * 64 + rank} of the registers that are in use.
 */
final class Sketches {
  private Sketches() {}

  /**
   * The aggregate over {@code hash}, which has 63 random bits: 12 for a register, 51 for a rank.
   */
  static String of(String hash) {
    String rank = "length(ltrim(reverse(CAST(CAST(__hash >> 12 AS bit(51)) AS text)), '0'))";
    String code =
        "(SELECT CAST((__hash & 4095) * 64 + 52 - %s AS int) FROM (SELECT %s AS __hash OFFSET 0) AS __hashed)"
            .formatted(rank, hash);
    return highestRanks("array_agg(DISTINCT " + code + ")");
  }

  /** Arrays of several lengths cannot be gathered, and their texts can. */
  static String merge(String sketch) {
    return highestRanks(
        "CAST(string_to_array(string_agg(array_to_string(%s, ','), ','), ',') AS int[])"
            .formatted(sketch));
  }

  /** Counts by the registers still empty while that is the more exact way, then by the ranks. */
  static String estimate(String sketch) {
    return """
        (SELECT CAST(round(CASE WHEN count(*) <= 0.94 * 4096 THEN 4096 * ln(4096 / CAST(4096 - count(*) AS float)) \
        ELSE 0.7213 / (1 + 1.079 / 4096) * 4096 * 4096 / (4096 - count(*) + sum(power(CAST(0.5 AS float), __code & 63))) END) AS bigint) \
        FROM (SELECT unnest(%s) AS __code) AS __codes HAVING count(*) > 0)"""
        .formatted(sketch);
  }

  /** Of each register's codes, only the greatest; NULL for none. */
  private static String highestRanks(String codes) {
    return """
        (SELECT array_agg(__code ORDER BY __code) FROM (SELECT max(__code) AS __code \
        FROM (SELECT unnest(%s) AS __code) AS __codes WHERE __code IS NOT NULL GROUP BY __code >> 6) AS __highest)"""
        .formatted(codes);
  }
}
