package dev.muster.agent;

import dev.muster.agent.container.Blueprint;
import dev.muster.agent.disk.DurableFiles;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.NetworkMaps;
import dev.muster.model.GivenFile;
import dev.muster.model.Mount;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Puts an instance's files, volumes and network map in their places before each run, and takes its files away again. */
final class Furnishings {
    private static final String MAP_VARIABLE = "MUSTER_NETWORK_MAP";
    private static final String MAP_FOLDER_INSIDE = "/.muster";

    private final Supervisor.Shared shared;
    private final InstanceFolder.Duty duty;
    private final InstanceFolder folder;
    private final Run run;
    private final String namespace;

    Furnishings(Supervisor.Shared shared, InstanceFolder.Duty duty, InstanceFolder folder) {
        this.shared = shared;
        this.duty = duty;
        this.folder = folder;
        this.run = duty.assignment().run();
        this.namespace = duty.assignment().berth().instance().namespace();
    }

    /** Files are written anew, whatever an earlier run did to them. Gives what a container must mount. */
    List<Blueprint.Bind> lay() throws IOException {
        var binds = new ArrayList<Blueprint.Bind>();
        binds.add(new Blueprint.Bind(shared.maps().provide(duty.installation(), namespace), MAP_FOLDER_INSIDE, true));
        for (int i = 0; i < run.files().size(); i++) {
            GivenFile file = run.files().get(i);
            // A container may run as any user. On the host, the folder above keeps others out.
            int usual = file.secret() != null && !isContainer() ? 0600 : 0644;
            DurableFiles.put(placeOf(i), duty.assignment().contentOf(file), file.permissions(usual));
            binds.add(new Blueprint.Bind(placeOf(i), rooted(file.path()), true));
        }
        for (Mount mount : run.volumes()) {
            Path data = shared.volumes().store().provide(duty.volume().orElseThrow(), mount, isContainer());
            if (!isContainer()) link(mount, data);
            binds.add(new Blueprint.Bind(data, rooted(mount.path()), false));
        }
        return binds;
    }

    /** Deletes its secrets and the files that it was given. */
    void clear() {
        try {
            folder.deleteSecrets();
            for (int i = 0; i < run.files().size(); i++) {
                if (isSpellable(run.files().get(i).path())) DurableFiles.deleteTree(placeOf(i));
            }
        } catch (IOException stuck) {
            LoggerFactory.getLogger(Furnishings.class)
                    .warn(
                            "Cannot delete the files of instance {}: {}",
                            duty.assignment().berth().instance().key(),
                            stuck.toString());
        }
    }

    /** Those that tell the instance where these things are. */
    Map<String, String> variables() {
        var variables = new HashMap<String, String>();
        String mapFolder = isContainer()
                ? MAP_FOLDER_INSIDE
                : shared.maps().view(duty.installation(), namespace).toString();
        variables.put(MAP_VARIABLE, mapFolder + "/" + NetworkMaps.FILE_NAME);
        run.volumes()
                .forEach(mount -> variables.put(
                        mount.variable(), isContainer() ? rooted(mount.path()) : folder.work() + "/" + mount.path()));
        return variables;
    }

    /** What a process has put in the link's place may be its data, so it is left for somebody to look at. */
    private void link(Mount mount, Path data) throws IOException {
        Path link = inWork(mount.path());
        if (Files.isSymbolicLink(link)) Files.delete(link);
        if (Files.exists(link))
            throw new IOException(
                    "it has replaced %s, the link to its volume %s; move that away".formatted(link, mount.name()));
        DurableFiles.makeFolderOf(link);
        Files.createSymbolicLink(link, data);
    }

    private Path placeOf(int file) throws IOException {
        return isContainer()
                ? folder.givenFiles().resolve(Integer.toString(file))
                : inWork(run.files().get(file).path());
    }

    private Path inWork(String path) throws IOException {
        if (isSpellable(path)) return folder.work().resolve(path);
        throw new IOException(
                "the agent's locale cannot spell the path %s; start the agent with LANG=C.UTF-8".formatted(path));
    }

    private boolean isSpellable(String path) {
        try {
            return isContainer() || folder.work().resolve(path).isAbsolute();
        } catch (InvalidPathException beyondOurLocale) {
            return false;
        }
    }

    private boolean isContainer() {
        return run.kind() == RunKind.CONTAINER;
    }

    private static String rooted(String path) {
        return path.startsWith("/") ? path : "/" + path;
    }
}
