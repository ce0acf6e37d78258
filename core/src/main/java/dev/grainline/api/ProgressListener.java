package dev.grainline.api;

import dev.grainline.model.Ref;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunListener;
import java.util.Set;

/**
 * Hears what a call does. Override the methods that you need; a run calls them from several threads
 * at once, and they should not throw.
 */
public interface ProgressListener extends RunListener {
  /** Hears nothing. */
  ProgressListener NONE = new ProgressListener() {};

  /** The call's selection stands for these models and sources, in build order. */
  default void selected(Set<Ref> selected) {}

  /**
   * The project that is about to be run, planned or tested has a warning. It goes to {@link
   * #message}.
   */
  default void warning(Problem problem) {
    message(Level.WARNING, problem.text());
  }

  @Override
  default void started(String name, long partitions) {}

  @Override
  default void advanced(String name, long partitions) {}

  @Override
  default void finished(ModelResult result) {}

  @Override
  default void message(Level level, String text) {}
}
