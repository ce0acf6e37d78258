package dev.grainline.trino;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.sql.TableName;

/**
 * Asks about one relation by its name.
 *
 * <p>Trino's {@code information_schema} and {@code system.metadata} leave out, with no error, what
 * the metastore fails to load or forbids to list. A statement that names the relation fails
 * instead, with a code that tells a missing relation from any other trouble.
 */
final class RelationProbe {
  private RelationProbe() {}

  /** Whether a table or view has this name. It throws where Trino cannot say. */
  static boolean finds(RetryingClient client, TableName name) {
    try {
      return !client.query("SHOW CREATE TABLE " + name.sql()).isEmpty();
    } catch (EngineException e) {
      if (ErrorCode.of(e).isNotFound()) {
        return false;
      }
      if (ErrorCode.of(e) == ErrorCode.NOT_SUPPORTED) {
        return true; // It is a view.
      }
      throw new EngineException(
          Fault.SYSTEM, "cannot read " + name + ": " + e.getMessage(), e.statement(), e.getCause());
    }
  }

  /** The failure for a relation that exists, and of which the catalog keeps something back. */
  static EngineException withheld(String what, TableName name) {
    return new EngineException(
        Fault.SYSTEM,
        "Trino's catalog gave no %s for %s, which exists: check the metastore, and this user's privileges"
            .formatted(what, name),
        "",
        null);
  }
}
