package dev.grainline.config;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads a YAML file into values that know where they were written. */
public final class YamlReader {
  static final int MOST_CHARACTERS = 2_000_000;
  static final int DEEPEST = 64;

  /** Marks what was written with no tag. A scalar's type is decided by its key, not its look. */
  static final Tag UNTAGGED = new Tag("?");

  private static final Resolver NO_GUESSING =
      new Resolver() {
        @Override
        protected void addImplicitResolvers() {}

        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
          return UNTAGGED;
        }
      };

  private YamlReader() {}

  /**
   * The file's one document; for an empty file, a null scalar. After a mistake that leaves the
   * meaning clear, such as a repeated key, the document is still given, so that checking can go on.
   */
  public static Optional<Yaml> read(TextFile file, Diagnostics diagnostics) {
    if (file.content().length() > MOST_CHARACTERS) {
      diagnostics.error(
          Location.of(file.path()),
          "the file is longer than 2,000,000 characters, the limit for YAML",
          "keep data in a source's files, and long SQL in a .sql file");
      return Optional.empty();
    }
    YamlFile source = new YamlFile(file, diagnostics);
    LoaderOptions options = options();
    Parser parser = new ParserImpl(new StreamReader(file.content()), options);
    Composer composer = new Composer(parser, NO_GUESSING, options);
    try {
      Node root = composer.checkNode() ? composer.getNode() : null;
      while (composer.checkNode()) {
        Event start = parser.peekEvent();
        if (!YamlTree.isOmitted(composer.getNode())) {
          source.error(
              source.locate(start.getStartMark(), 3),
              "a second YAML document starts here",
              "a file holds one document: remove this line, or move what follows to its own file");
          break;
        }
      }
      return root == null
          ? Optional.of(new Yaml.Scalar(new Text("", file, 0, 0), true))
          : new YamlTree(source).read(root);
    } catch (YAMLException mistake) {
      YamlSyntax.report(mistake, source);
      return Optional.empty();
    }
  }

  private static LoaderOptions options() {
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(DEEPEST);
    // Tags are never acted on, and aliases are limited by what they expand to.
    options.setTagInspector(tag -> true);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    return options;
  }
}
