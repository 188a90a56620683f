package dev.pool.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ArchitectureTest {
  @Test
  void starterUsesOnlyThePublicApiOfTheCore() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.pool.internal..")
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.pool.spring"));
  }
}
