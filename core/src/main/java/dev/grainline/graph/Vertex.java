package dev.grainline.graph;

import dev.grainline.model.Ref;
import java.util.List;
import java.util.Optional;

/**
 * A model or a source, as far as ordering and selecting need to know it.
 *
 * @param path the file that declares it, relative to the project, with forward slashes
 * @param parents what it reads
 * @param materialization a model's kind; empty for a source
 */
public record Vertex(
    Ref ref,
    String path,
    List<String> tags,
    Optional<String> owner,
    List<Ref> parents,
    String materialization) {
  public Vertex(
      Ref ref, String path, List<String> tags, Optional<String> owner, List<Ref> parents) {
    this(ref, path, tags, owner, parents, "");
  }
}
