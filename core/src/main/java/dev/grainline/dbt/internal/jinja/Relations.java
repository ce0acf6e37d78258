package dev.grainline.dbt.internal.jinja;

import dev.grainline.project.internal.dbt.DbtNode;
import java.util.List;
import java.util.Optional;

/** What dbt's relations are called in the new project. */
public interface Relations {
  /** The node of {@code ref(...)}: its arguments are a name, or a package and a name. */
  Optional<DbtNode> ref(List<String> arguments, String version);

  Optional<DbtNode> source(String group, String name);

  /** The tag that reads a node, such as <code>{{ref.orders}}</code>. */
  String tag(DbtNode node);
}
