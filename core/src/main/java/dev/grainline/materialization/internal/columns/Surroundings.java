package dev.grainline.materialization.internal.columns;

import dev.grainline.config.TextFile;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import java.util.List;
import java.util.Optional;

/** What a model's columns are traced in. */
public interface Surroundings {
  Node node(Ref ref);

  /** The columns of a source or a model. */
  Flow columns(Node node);

  /** The columns that come from the folders of a source's files. */
  List<String> pathColumns(SourceNode source);

  Dialect dialect();

  /** One of the project's files, to place a problem in. */
  Optional<TextFile> file(String path);
}
