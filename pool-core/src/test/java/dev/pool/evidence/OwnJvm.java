package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a load in a fresh JVM, and fails with its output unless it exits with 0. */
final class OwnJvm {
  private OwnJvm() {}

  static void run(Path folder, Class<?> main, Enum<?> load, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), main.getName(), load.name()));
    Path output = folder.resolve("output.txt");
    Process jvm =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(jvm.waitFor()).as("%s", Files.readString(output)).isZero();
    } finally {
      jvm.destroyForcibly();
    }
  }
}
