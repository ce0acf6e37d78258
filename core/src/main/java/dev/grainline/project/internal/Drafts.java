package dev.grainline.project.internal;

import dev.grainline.ingest.SourceDraft;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Project;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Drafts a source of a project, which need not load as a whole. */
public final class Drafts {
  private Drafts() {}

  /**
   * As {@link SourceDraft#write}, for a path that was typed in {@code directory}.
   *
   * @param keys the source's other keys that the user stated
   * @param environment what a connection's variables are read from
   */
  public static Path write(
      Path project,
      Path directory,
      String typed,
      Optional<String> name,
      Map<String, String> csv,
      Map<String, String> keys,
      Map<String, String> environment) {
    return SourceDraft.write(
        project,
        typed.contains("://") ? typed : SourceDraft.pattern(project, directory, typed),
        name,
        csv,
        keys,
        keys.containsKey(SourceKeys.CONNECTION.name())
            ? Project.connections(project, environment)
            : Connections.NONE);
  }
}
