package dev.grainline.materialization.internal.columns;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.template.internal.TaggedSql;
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

  /**
   * Hears of a column's name under the YAML key that is at a place, and of the rows it is sought
   * in.
   */
  default void named(String name, Flow rows, Location key) {}

  /**
   * Hears of each piece of SQL that is bound.
   *
   * @param own the rows that the tag {@code this} stands for; nothing in a model's own query
   */
  default void bound(TaggedSql text, Bound bound, Optional<Flow> own) {}
}
