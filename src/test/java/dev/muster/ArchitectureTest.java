package dev.muster;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The layout that docs/architecture.md describes. */
class ArchitectureTest {
    private static final String ROOT = "dev.muster.";

    /** A package may import those before it. */
    private static final List<String> LAYERS =
            List.of("model", "core", "format", "bus", "rpc", "provider", "service", "agent", "server", "cli");

    /** Below {@code provider}, but no providers: the code that providers share. */
    private static final Set<String> SHARED = Set.of("hosts", "cloud");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/dev/muster/proto/"))
            .withImportOption(location -> !location.contains(ArchitectureTest.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .getPath()))
            .importPackages("dev.muster");

    @Test
    void everyClassIsInALayer() {
        classes()
                .should()
                .resideInAnyPackage(
                        LAYERS.stream().map(layer -> ROOT + layer + "..").toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void importsPointUpTheListOfLayers() {
        assertThat(imports((from, to) -> LAYERS.indexOf(part(to, 0)) > LAYERS.indexOf(part(from, 0))))
                .isEmpty();
    }

    @Test
    void packagesFormNoCircle() {
        slices().matching("dev.muster.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noServiceImportsAnother() {
        assertThat(imports((from, to) -> isBelow("service", from)
                        && isBelow("service", to)
                        && !part(from, 1).equals(part(to, 1))))
                .isEmpty();
    }

    @Test
    void nothingImportsAProviderImplementation() {
        assertThat(imports((from, to) -> isBelow("provider", to)
                        && !SHARED.contains(part(to, 1))
                        && !(isBelow("provider", from) && part(from, 1).equals(part(to, 1)))))
                .isEmpty();
    }

    @Test
    void theCommandLineReachesTheControllerOnlyOverRest() {
        assertThat(imports(
                        (from, to) -> part(from, 0).equals("cli") && part(to, 0).equals("service")))
                .isEmpty();
    }

    @Test
    void modelAndCoreUseNoLibraryAndDoNoInputOrOutput() {
        classes()
                .that()
                .resideInAnyPackage(ROOT + "model..", ROOT + "core..")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(
                                ROOT + "model..",
                                ROOT + "core..",
                                "java.lang..",
                                "java.math",
                                "java.time..",
                                "java.util",
                                "java.util.function",
                                "java.util.regex",
                                "java.util.stream",
                                "java.nio.charset",
                                "org.jspecify.annotations")
                        .or(describe(
                                "are primitive",
                                type -> type.getBaseComponentType().isPrimitive())))
                .check(PRODUCT);
    }

    @Test
    void modelAndCoreHaveNoClockRandomnessOrThreads() {
        noClasses()
                .that()
                .resideInAnyPackage(ROOT + "model..", ROOT + "core..")
                .should()
                .accessTargetWhere(describe("the result differs from run to run", ArchitectureTest::isImpure))
                .check(PRODUCT);
    }

    @Test
    void formatNeedsNoVertx() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + "format..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.vertx..")
                .check(PRODUCT);
    }

    @Test
    void allSqlIsInTheStore() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ROOT + "service.store..", ROOT + "server..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "io.vertx.sqlclient..", "io.vertx.pgclient..", "org.flywaydb..")
                .because("the server only starts the database and says where it is")
                .check(PRODUCT);
    }

    @Test
    void dependenciesArriveThroughConstructorsAndNotThroughStaticFields() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(PRODUCT);
    }

    @Test
    void classesAreNamedForTheirJob() {
        noClasses().should().haveNameMatching(".*(Utils?|Helper|Manager|Impl)").check(PRODUCT);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(PRODUCT.stream()
                        .map(JavaClass::getPackage)
                        .distinct()
                        .filter(found -> !found.isAnnotatedWith(NullMarked.class))
                        .map(found -> found.getName()))
                .isEmpty();
    }

    @Test
    void theCheckerOfTheSimulationSharesNoCodeWithTheDecisions() {
        String checker = ROOT + "simulation.check";
        noClasses()
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage(ROOT + ".").and(resideOutsideOfPackages(checker, ROOT + "model")))
                .check(new ClassFileImporter().importPackages(checker));
    }

    private static boolean isImpure(JavaAccess<?> access) {
        String owner = access.getTargetOwner().getName();
        String member = access.getName();
        return owner.matches(
                        "java\\.(time\\.(Clock|InstantSource)|util\\.(Random|SplittableRandom|Timer|Date)|lang\\.(Thread|Runtime|ProcessBuilder))")
                || (owner.equals("java.lang.System") && !member.equals("arraycopy"))
                || (owner.startsWith("java.")
                        && Set.of("now", "random", "randomUUID", "shuffle", "parallel", "parallelStream")
                                .contains(member));
    }

    private static List<String> imports(BiPredicate<JavaClass, JavaClass> forbidden) {
        return PRODUCT.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency -> forbidden.test(
                        dependency.getOriginClass(), dependency.getTargetClass().getBaseComponentType()))
                .map(dependency -> dependency.getDescription())
                .toList();
    }

    private static boolean isBelow(String layer, JavaClass type) {
        return part(type, 0).equals(layer) && !part(type, 1).isEmpty();
    }

    /** One step of a package's name below the root; empty if there is none. */
    private static String part(JavaClass type, int depth) {
        if (!type.getPackageName().startsWith(ROOT)) return "";
        String[] parts = type.getPackageName().substring(ROOT.length()).split("\\.", -1);
        return depth < parts.length ? parts[depth] : "";
    }
}
