package dev.grainline.sql;

/** A table or view in the target's catalog. */
public record TableName(String schema, String name) {
  /** The quoted, qualified name. */
  public String sql() {
    return Sql.quote(schema) + "." + Sql.quote(name);
  }

  /** The table beside this one whose name ends in {@code suffix}. */
  public TableName withSuffix(String suffix) {
    return new TableName(schema, name + suffix);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
