package dev.pool.spring.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;

/**
 * Finds entries like {@code orders: {}}, of which Boot 3.5's YAML loader leaves no trace. It does
 * keep {@code orders: ~}, so the file is loaded once more with that in their place.
 */
final class EmptyYamlMaps {
  private static final Pattern SOURCE_NAME =
      Pattern.compile(
          "Config resource '(?<kind>class path resource|file) \\[(?<path>.+\\.ya?ml)]' via location"
              + " '.*'( \\(document #(?<document>\\d+)\\))?");
  private static final Pattern EMPTY_MAP = Pattern.compile("(?<=:\\s{1,80})\\{ *}");

  private EmptyYamlMaps() {}

  /** Returns the source with its empty maps as keys, if it is a YAML file that has any. */
  static Optional<EnumerablePropertySource<?>> restore(PropertySource<?> source) {
    Matcher name = SOURCE_NAME.matcher(source.getName());
    if (!name.matches()) {
      return Optional.empty();
    }
    String path = name.group("path");
    Resource file =
        name.group("kind").equals("file")
            ? new FileSystemResource(path)
            : new ClassPathResource(path);
    int document = name.group("document") == null ? 0 : Integer.parseInt(name.group("document"));
    try {
      Matcher empty = EMPTY_MAP.matcher(file.isReadable() ? file.getContentAsString(UTF_8) : "");
      if (!empty.find()) {
        return Optional.empty();
      }
      Resource rewritten =
          new ByteArrayResource(empty.replaceAll("~").getBytes(UTF_8)) {
            @Override
            public String getDescription() {
              return file.getDescription();
            }
          };
      List<PropertySource<?>> documents =
          new YamlPropertySourceLoader().load(source.getName(), rewritten);
      return documents.stream()
          .skip(document)
          .findFirst()
          .map(found -> (EnumerablePropertySource<?>) found);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
