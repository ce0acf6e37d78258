package dev.grainline.cli;

import dev.grainline.api.CancellationToken;
import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;

/** A command that works on a project, which it is given as the Java API opens it. */
abstract class ProjectCommand extends Subcommand {
  abstract Outcome execute(Grainline grainline, Progress progress, Console console);

  @Override
  final Outcome execute(Console console) {
    Grainline.Builder builder = builder(findProject(console), console);
    Grainline opened;
    try {
      opened = Warmup.open(builder, connects());
    } catch (RuntimeException | Error failure) {
      refusedFor(failure, console);
      throw failure;
    }
    CancellationToken token = new CancellationToken();
    if (connects()) {
      console.interruption().onInterrupt(token::cancel);
    }
    try (Progress progress = new Progress(console)) {
      return execute(
          place(opened).withListener(progress).withCancellation(token), progress, console);
    }
  }

  /** Whether the command opens the target, and so has something to wind up after Ctrl-C. */
  boolean connects() {
    return true;
  }

  /** The project where the command is to work on it. */
  Grainline place(Grainline grainline) {
    return grainline;
  }
}
