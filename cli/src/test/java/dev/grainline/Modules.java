package dev.grainline;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.List;

/** The product's classes, read once for the tests of its structure. */
final class Modules {
  static final List<String> NAMES = List.of("core", "adapters", "cli");
  static final JavaClasses CORE = module("core");
  static final JavaClasses ADAPTERS = module("adapters");
  static final JavaClasses CLI = module("cli");

  private Modules() {}

  private static JavaClasses module(String name) {
    return new ClassFileImporter()
        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
        .importPath(Path.of("..", name, "target", "classes", "dev"));
  }
}
