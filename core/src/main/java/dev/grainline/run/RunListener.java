package dev.grainline.run;

/** Hears what a run does, from any of its threads. */
public interface RunListener {
  /** Work on a model begins; an unpartitioned model counts as one partition. */
  void started(String name, long partitions);

  /** Some more of its partitions are through, published or not. */
  void advanced(String name, long partitions);

  /** Nothing more will be done to the model. It may not have been {@link #started}. */
  void finished(ModelResult result);

  /** Something the user should read now. The text is complete, and may have several lines. */
  void message(Level level, String text);

  /** How much a message matters. */
  enum Level {
    INFO,
    WARNING,
    ERROR
  }
}
