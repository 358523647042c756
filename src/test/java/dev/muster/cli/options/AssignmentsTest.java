package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AssignmentsTest {
    private static String patch(String... assignments) {
        return Assignments.patch(List.of(assignments)).json().replace('"', '\'');
    }

    @Test
    void valuesAreJsonWhereTheyCanBeAndElseText() {
        assertThat(patch(
                        "spec.fake.state=down",
                        "spec.fake.nodes=3",
                        "spec.region=null",
                        "spec.zones=[\"a\"]",
                        "spec.description=a=b"))
                .isEqualTo(
                        "{'spec':{'fake':{'state':'down','nodes':3},'region':null,'zones':['a'],'description':'a=b'}}");
    }

    @Test
    void aLabelKeepsItsDotsAndIsText() {
        assertThat(patch("metadata.labels.example.org/rack=12", "metadata.labels.old=null"))
                .isEqualTo("{'metadata':{'labels':{'example.org/rack':'12','old':null}}}");
    }
}
