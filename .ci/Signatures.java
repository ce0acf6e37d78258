import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.NotFoundException;
import javassist.bytecode.AccessFlag;
import javassist.bytecode.AttributeInfo;
import javassist.bytecode.ClassFile;

/**
 * Cuts a released jar down to what other programs can link to: its public types and their
 * supertypes, without code or hidden members. The arguments are the jar and a folder to write to.
 */
public final class Signatures {
  private static final int VISIBLE = AccessFlag.PUBLIC | AccessFlag.PROTECTED;
  private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  public static void main(String[] args) throws Exception {
    Map<String, CtClass> all = classesOf(args[0]);
    List<String> promised = new ArrayList<>();
    Set<String> kept = new TreeSet<>();
    for (CtClass type : all.values()) {
      if (isVisible(type) && !type.getName().contains(".internal.")) {
        promised.add(type.getName());
        keep(type.getName(), all, kept);
      }
    }

    Path jar = Files.createDirectories(Path.of(args[1])).resolve("signatures.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String name : kept) {
        ZipEntry entry = new ZipEntry(name.replace('.', '/') + ".class");
        entry.setTimeLocal(NO_TIME);
        out.putNextEntry(entry);
        strip(all.get(name).getClassFile());
        out.write(all.get(name).toBytecode());
      }
    }

    List<String> options = new ArrayList<>(List.of("-protected", "-cp", jar.toString()));
    options.addAll(promised);
    try (PrintWriter out = new PrintWriter(jar.resolveSibling("signatures.txt").toFile(), "UTF-8")) {
      ToolProvider javap = ToolProvider.findFirst("javap").orElseThrow();
      if (javap.run(out, new PrintWriter(System.err, true), options.toArray(String[]::new)) != 0) {
        throw new IOException("javap cannot list " + jar);
      }
    }
  }

  private static Map<String, CtClass> classesOf(String jar) throws IOException, NotFoundException {
    ClassPool pool = new ClassPool(true);
    pool.appendClassPath(jar);
    Map<String, CtClass> classes = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar)) {
      for (String entry : zip.stream().map(ZipEntry::getName).toList()) {
        if (entry.endsWith(".class")) {
          String name = entry.replaceFirst("\\.class$", "").replace('/', '.');
          classes.put(name, pool.get(name));
        }
      }
    }
    return classes;
  }

  private static boolean isVisible(CtClass type) throws NotFoundException {
    CtClass outer = type.getDeclaringClass();
    return (type.getModifiers() & VISIBLE) != 0 && (outer == null || isVisible(outer));
  }

  private static void keep(String name, Map<String, CtClass> all, Set<String> kept) {
    if (all.containsKey(name) && kept.add(name)) {
      ClassFile file = all.get(name).getClassFile2();
      keep(file.getSuperclass(), all, kept);
      List.of(file.getInterfaces()).forEach(each -> keep(each, all, kept));
    }
  }

  private static void strip(ClassFile file) {
    file.getFields().removeIf(field -> (field.getAccessFlags() & VISIBLE) == 0);
    file.getMethods().removeIf(method -> (method.getAccessFlags() & VISIBLE) == 0);
    file.getMethods().forEach(method -> method.removeCodeAttribute());
    List<String> sealedTo = PermittedSubclasses.of(file);
    List.of("BootstrapMethods", "SourceFile", "Record", "PermittedSubclasses")
        .forEach(file::removeAttribute);
    file.compact();
    PermittedSubclasses.set(file, sealedTo);
  }

  /** Javassist does not know this attribute, so compacting would leave its indexes wrong. */
  private static final class PermittedSubclasses {
    private static final String NAME = "PermittedSubclasses";

    static List<String> of(ClassFile file) {
      List<String> names = new ArrayList<>();
      if (file.getAttribute(NAME) != null) {
        ByteBuffer indexes = ByteBuffer.wrap(file.getAttribute(NAME).get());
        for (int left = indexes.getChar(); left > 0; left--) {
          names.add(file.getConstPool().getClassInfo(indexes.getChar()));
        }
      }
      return names;
    }

    static void set(ClassFile file, List<String> names) {
      if (!names.isEmpty()) {
        ByteBuffer indexes = ByteBuffer.allocate(2 + 2 * names.size());
        indexes.putChar((char) names.size());
        names.forEach(name -> indexes.putChar((char) file.getConstPool().addClassInfo(name)));
        file.addAttribute(
            new AttributeInfo(file.getConstPool(), NAME, indexes.array()));
      }
    }
  }
}
