package dev.grainline.run.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.grainline.sql.Sql;
import java.util.Map;
import java.util.stream.Stream;

/** What a stored change does to its row. The last four are what an erasure leaves. */
enum Op {
  CREATED("c"),
  UPDATED("u"),
  DELETED("d"),
  /** A deletion that holds the key alone. */
  ERASED("k"),
  /** Such a deletion, and then the row as it is now. */
  REPLACED("r"),
  /** Only the key of a row that is never sent. The erasure's own body settles that row. */
  WITHDRAWN("w"),
  /** The same, for a row that subscribers did not have. */
  UNBORN("n");

  static final String COLUMN = "op";

  private static final Map<String, Op> BY_CODE =
      Stream.of(values()).collect(toMap(Op::code, op -> op));

  private final String code;

  Op(String code) {
    this.code = code;
  }

  static Op of(String code) {
    return requireNonNull(BY_CODE.get(code));
  }

  /** A condition: an operation is one of these. */
  static String isAmong(String value, Op... ops) {
    return Stream.of(ops).map(Op::sql).collect(joining(", ", value + " IN (", ")"));
  }

  /** A condition: the change has all of the row that it leaves. */
  static String leavesRow(String value) {
    return isAmong(value, CREATED, UPDATED, REPLACED);
  }

  String code() {
    return code;
  }

  String sql() {
    return Sql.text(code);
  }
}
