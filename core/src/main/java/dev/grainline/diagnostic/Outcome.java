package dev.grainline.diagnostic;

/** How a command ended. */
public enum Outcome {
  DONE(0),
  /** A model, import or test failed. */
  FAILED(1),
  /** The project or the command is invalid. */
  INVALID(2),
  /** A partition that was asked for by date is not ready. */
  NOT_READY(3),
  /** Another run holds the target. */
  LOCKED(4),
  /** The user interrupted the command. */
  CANCELLED(130);

  private final int exitStatus;

  Outcome(int exitStatus) {
    this.exitStatus = exitStatus;
  }

  public int exitStatus() {
    return exitStatus;
  }
}
