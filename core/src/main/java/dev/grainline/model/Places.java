package dev.grainline.model;

import dev.grainline.sql.TableName;

/**
 * Where a target keeps things.
 *
 * @param schema the schema of models that name none
 */
public record Places(String schema) {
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
