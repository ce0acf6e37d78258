package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.util.SystemReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Git as a program that embeds Grainline has it, in a JVM that no other test has touched. */
@DisabledOnOs(OS.WINDOWS)
class HostProgramTest {
  @TempDir Path folder;

  static final class Host {
    private Host() {}

    public static void main(String[] args) {
      SystemReader reader = SystemReader.getInstance();
      Revision.open(Path.of(args[0]), "@").close();
      int packages = new Dependencies(Path.of(args[0]), Map.of(), line -> {}).install(false);
      boolean isUntouched =
          reader.equals(SystemReader.getInstance()) && SshSessionFactory.getInstance() == null;
      System.out.print(packages + " fetched, untouched: " + isUntouched);
    }
  }

  @Test
  void readsARevisionAndFetchesBySshWithoutChangingJGit() throws Exception {
    Path project = folder.resolve("project");
    String url = "ssh://ann%40corp@localhost:2222" + project;
    new TestRepository(folder)
        .write("project/macros/one.sql", "1")
        .write(
            "project/grainline.yml",
            "name: t\nstart: 2024-01-01\npackages: {u: {git: '" + url + "', revision: main}}")
        .write("bin/ssh", "#!/bin/sh\necho \"$1 $2 $3\" > asked\nexec sh -c \"$4\"\n");
    assertThat(folder.resolve("bin/ssh").toFile().setExecutable(true)).isTrue();
    new GitProgram(project).init("--quiet").commit();

    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Host.class.getName(),
                project.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.matches("GIT_.*|XDG_.*"));
    builder
        .environment()
        .compute("PATH", (name, path) -> folder + "/bin" + File.pathSeparator + path);
    assertThat(new String(builder.start().getInputStream().readAllBytes(), UTF_8))
        .endsWith("1 fetched, untouched: true");
    assertThat(Files.readString(folder.resolve("asked"))).isEqualTo("-p 2222 ann@corp@localhost\n");
  }
}
