package dev.grainline;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaEnumConstant;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.grainline.internal.Internal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds what may be public, and the parts of the promise of compatibility that japicmp does not.
 */
class PublicTypesTest {
  private static final List<JavaClass> CURRENT =
      Stream.of(Modules.CORE, Modules.ADAPTERS, Modules.CLI)
          .flatMap(module -> module.stream().filter(PublicTypesTest::isVisible))
          .toList();

  private static final Map<String, JavaClass> RELEASED =
      new ClassFileImporter()
              .importLocations(Modules.NAMES.stream().map(PublicTypesTest::signatures).toList())
              .stream()
              .filter(PublicTypesTest::isVisible)
              .collect(toMap(JavaClass::getName, Function.identity()));

  @Test
  void aNewPublicTypeIsApiOrInternal() {
    assertThat(RELEASED).containsKeys("dev.grainline.run.Runner", "dev.grainline.cli.Main");
    assertThat(
            CURRENT.stream()
                .filter(type -> !isApi(type) && !isInInternalPackage(type))
                .map(JavaClass::getName)
                .filter(name -> !RELEASED.containsKey(name)))
        .as("make these package-private, or move them to a package named internal")
        .isEmpty();
  }

  @Test
  void noApiSignatureNamesAnInternalType() {
    assertThat(
            CURRENT.stream()
                .filter(type -> isApi(type) && !isInternal(type))
                .flatMap(PublicTypesTest::internalTypesNamedBy))
        .isEmpty();
  }

  @Test
  void anInternalTypeIsFoundInEachPartOfASignature() {
    assertThat(internalTypesNamedBy(new ClassFileImporter().importClass(Leaky.class))).hasSize(5);
  }

  /** An implementer would have to write it, and japicmp does not look at it. */
  @Test
  void noAbstractMethodIsMarkedInternal() {
    assertThat(
            CURRENT.stream()
                .filter(type -> !isInternal(type))
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getModifiers().contains(ABSTRACT))
                .filter(method -> method.isAnnotatedWith(Internal.class)))
        .isEmpty();
  }

  /** A switch over all the constants would stop compiling, and fail where it was compiled. */
  @Test
  void aReleasedEnumKeepsItsConstants() {
    assertThat(released().filter(JavaClass::isEnum))
        .isNotEmpty()
        .allSatisfy(
            type ->
                assertThat(constants(type))
                    .as(type.getName())
                    .containsExactlyInAnyOrderElementsOf(constants(RELEASED.get(type.getName()))));
  }

  /** So would a switch over all the subtypes, where a program could name them all. */
  @Test
  void aReleasedSealedTypeKeepsItsSubtypes() {
    assertThat(released().filter(type -> !type.isEnum() && type.reflect().isSealed()))
        .isNotEmpty()
        .allSatisfy(
            type -> {
              List<String> before = permittedSubtypes(RELEASED.get(type.getName()));
              if (RELEASED.keySet().containsAll(before)) {
                assertThat(Stream.of(type.reflect().getPermittedSubclasses()).map(Class::getName))
                    .as(type.getName())
                    .containsExactlyInAnyOrderElementsOf(before);
              }
            });
  }

  @Test
  void everyPackageSaysWhatItIsFor() throws IOException {
    for (String module : Modules.NAMES) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
        assertThat(
                files
                    .filter(file -> file.toString().endsWith(".java"))
                    .map(file -> file.resolveSibling("package-info.java"))
                    .distinct())
            .isNotEmpty()
            .allSatisfy(info -> assertThat(info).content().startsWith("/**"));
      }
    }
  }

  private static Location signatures(String module) {
    Path jar = Path.of("..", module, "src", "released", "signatures.jar");
    return Location.of(URI.create("jar:" + jar.toAbsolutePath().normalize().toUri() + "!/"));
  }

  private static Stream<JavaClass> released() {
    return CURRENT.stream().filter(type -> RELEASED.containsKey(type.getName()));
  }

  private static List<String> constants(JavaClass type) {
    return type.getEnumConstants().stream().map(JavaEnumConstant::name).toList();
  }

  /** ArchUnit does not read these, and a class without code cannot be loaded. */
  private static List<String> permittedSubtypes(JavaClass released) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    String file = released.getSource().orElseThrow().getUri().toString();
    assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-v", file)).isZero();
    return text.toString()
        .lines()
        .dropWhile(line -> !line.equals("PermittedSubclasses:"))
        .skip(1)
        .takeWhile(line -> line.startsWith(" "))
        .map(line -> line.strip().replace('/', '.'))
        .toList();
  }

  private static Stream<String> internalTypesNamedBy(JavaClass type) {
    List<JavaType> header = new ArrayList<>(type.getInterfaces());
    type.getSuperclass().ifPresent(header::add);
    header.addAll(type.getTypeParameters());
    return Stream.concat(
        internalAmong(header.stream(), type.getName()),
        type.getAllMembers().stream()
            .filter(member -> isOpen(member) && !member.isAnnotatedWith(Internal.class))
            .filter(member -> !member.getModifiers().contains(JavaModifier.SYNTHETIC))
            .flatMap(member -> internalAmong(signature(member), member.getFullName())));
  }

  private static Stream<? extends JavaType> signature(JavaMember member) {
    return Stream.concat(
        member.getAllInvolvedRawTypes().stream(),
        member instanceof JavaCodeUnit code ? code.getExceptionTypes().stream() : Stream.empty());
  }

  private static Stream<String> internalAmong(Stream<? extends JavaType> types, String place) {
    return types
        .flatMap(type -> type.getAllInvolvedRawTypes().stream())
        .filter(PublicTypesTest::isInternal)
        .map(type -> place + " names " + type.getName());
  }

  private static boolean isOpen(HasModifiers element) {
    return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
  }

  private static boolean isVisible(JavaClass type) {
    return isOpen(type) && type.getEnclosingClass().map(PublicTypesTest::isVisible).orElse(true);
  }

  private static boolean isApi(JavaClass type) {
    return type.getPackageName().matches("dev\\.grainline\\.(api|spi)(\\..*)?");
  }

  private static boolean isInInternalPackage(JavaClass type) {
    return type.getPackageName().matches("dev\\.grainline(\\..*)?\\.internal(\\..*)?");
  }

  private static boolean isInternal(JavaClass type) {
    return isInInternalPackage(type) || type.isAnnotatedWith(Internal.class);
  }

  /** The control: it names an internal type in five ways. */
  abstract static class Leaky<T extends Internal> implements Iterable<Internal> {
    public Internal[] field;

    protected abstract List<? extends Internal> result();

    public abstract void parameter(Map<String, List<Internal>> nested);

    abstract Internal hidden();
  }
}
