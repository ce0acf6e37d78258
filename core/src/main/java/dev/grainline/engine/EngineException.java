package dev.grainline.engine;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import org.jspecify.annotations.Nullable;

/** A statement that the engine refused or could not finish. */
public final class EngineException extends GrainlineException {
  private static final long serialVersionUID = 1L;

  /** What went wrong, as far as it decides what to do next. */
  public enum Fault {
    /** The statement is wrong whatever the data: its syntax, a name, a type. */
    STATEMENT,
    /** Some value failed: a cast, an overflow, a division. Other partitions may succeed. */
    DATA,
    /** The statement needed more memory, or more stages, than the engine allows. */
    TOO_LARGE,
    /** The disk, the connection, the lease or the engine itself failed. */
    SYSTEM
  }

  private final Fault fault;
  private final String statement;

  public EngineException(Fault fault, String message, String statement, @Nullable Throwable cause) {
    super(Outcome.FAILED, message, cause);
    this.fault = fault;
    this.statement = statement;
  }

  public Fault fault() {
    return fault;
  }

  public String statement() {
    return statement;
  }
}
