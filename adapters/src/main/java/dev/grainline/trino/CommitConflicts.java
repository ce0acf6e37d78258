package dev.grainline.trino;

import dev.grainline.engine.EngineException;
import java.util.regex.Pattern;

/**
 * Tells a write that lost a race for its table from one that may have been committed. Trino gives
 * both the same code; the exception of Iceberg's that it passes on tells them apart.
 */
final class CommitConflicts {
  private static final Pattern REFUSED =
      Pattern.compile(
          "iceberg\\.exceptions\\.(CommitFailed|Validation)Exception|Found (new )?conflicting"
              + "|is not same as table metadata location|Requirement failed: ");
  private static final Pattern UNKNOWN =
      Pattern.compile("CommitStateUnknownException|Cannot determine whether the commit");

  private CommitConflicts() {}

  /** Whether the statement's commit was refused, so that it has changed nothing. */
  static boolean isUncommitted(EngineException failure) {
    ErrorCode code = ErrorCode.of(failure);
    StringBuilder causes = new StringBuilder();
    for (Throwable each = failure; each != null; each = each.getCause()) {
      causes.append(each).append('\n');
    }
    return !UNKNOWN.matcher(causes).find()
        && (code == ErrorCode.TRANSACTION_CONFLICT
            || (code == ErrorCode.ICEBERG_COMMIT_ERROR && REFUSED.matcher(causes).find()));
  }
}
