package dev.grainline.model;

import dev.grainline.sql.TableName;

/**
 * Where a target keeps things.
 *
 * @param schema the schema of models that name none
 * @param home the target's own schema, in which a table that is named without one is found; only in
 *     an environment is it another
 */
public record Places(String schema, String home) {
  private static final String ENVIRONMENT = "_env_";

  public Places(String schema) {
    this(schema, schema);
  }

  public Places environment(String name) {
    return new Places(home + ENVIRONMENT + name, home);
  }

  public Places production() {
    return new Places(home);
  }

  public boolean isEnvironment() {
    return !schema.equals(home);
  }

  /** The name of the environment; empty in production. */
  public String environmentName() {
    return isEnvironment() ? schema.substring(home.length() + ENVIRONMENT.length()) : "";
  }

  /** The schema of Grainline's own tables: the ledger, imports, observations and staging. */
  public String internalSchema() {
    return schema + "_grainline";
  }

  public TableName internal(String name) {
    return new TableName(internalSchema(), name);
  }

  /** One of the tables that Grainline keeps for a source or a model, such as its "import". */
  public TableName internal(String purpose, Ref owner) {
    return internal(purpose + (owner.isSource() ? "_source_" : "_model_") + owner.name());
  }
}
